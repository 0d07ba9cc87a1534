// SPDX-License-Identifier: BSD-3-Clause
// Amends an experiment's document until it is a study.
#include "campaign/sweep/study.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/host.h"
#include "campaign/command_line.h"
#include "campaign/sweep/points.h"
#include "campaign/sweep/scheduler.h"
#include "campaign/sweep/template.h"
#include "noise/pattern.h"
#include "sense/catalogue.h"
#include "sense/events.h"

// Only a program that was built for it has this.
#define OPTIONAL_EVENT "blocks"

// The usual measures of work, and a few that noise is known to move.
static const char usual_events[] =
    "instructions,cycles,branches,cache-misses,PAPI_LD_INS,PAPI_SR_INS,PAPI_DP_OPS,"
    "page-faults,context-switches,task-clock," OPTIONAL_EVENT;

// The probe counts a thread once more, for its regions and its time in MPI.
enum { COPIES_OF_A_COUNTER = 2 };

static wattif_status put_command(struct entry *root, char *const *command, wattif_error *err)
{
    size_t count = 0;
    while (command[count]) {
        count++;
    }
    wattif_status status = template_put_command(root, (const char *const *)command, count, err);
    struct label name = label_format("%.70s-noise", command_program_name(command));
    return status == WATTIF_OK ? entry_put(root, "name", json_text(name.text), err) : status;
}

static wattif_status put_noise(struct entry *root, const json_t *wished, wattif_error *err)
{
    wattif_status status = WATTIF_OK;
    if (json_array_size(wished) > 0) {
        status = entry_put(root, "noise", json_deep_copy(wished), err);
    } else if (entry_item_count(entry_find(root, "noise")) == 0) {
        status = entry_put(root, "noise", json_string(STUDY_NOISE), err);
    }
    if (status != WATTIF_OK) {
        return status;
    }
    const struct entry *noise = entry_find(root, "noise");
    json_t *patterns = json_array();
    status = entry_texts(noise, patterns, err);
    size_t quiet = 0;
    for (size_t i = 0; status == WATTIF_OK && i < json_array_size(patterns); i++) {
        // One with a placeholder is checked when that has been filled.
        struct noise_pattern pattern;
        if (!strchr(text_at(patterns, i), '{')) {
            status = entry_blame(entry_item(noise, i),
                                 noise_pattern_parse(text_at(patterns, i), &pattern, err), err);
            quiet += status == WATTIF_OK && noise_pattern_is_none(&pattern);
        }
    }
    if (status == WATTIF_OK && quiet == json_array_size(patterns)) {
        status = entry_error(noise, err, "a study needs some noise other than none, such as M2S2");
    }
    if (status == WATTIF_OK && quiet == 0) {
        json_array_insert_new(patterns, 0, json_string(NOISE_NONE));
        status = entry_put(root, "noise", json_incref(patterns), err);
    }
    json_decref(patterns);
    return status;
}

wattif_status study_counter_sets(const json_t *events, json_t **sets, wattif_error *err)
{
    json_t *names = json_string("");
    for (size_t i = 0; names && i < json_array_size(events); i++) {
        json_t *longer = json_sprintf("%s,%s", json_string_value(names), text_at(events, i));
        json_decref(names);
        names = longer;
    }
    struct event_list *list = NULL;
    event_sets split = {0};
    unsigned domains = 0;
    wattif_status status = names ? domains_parse(NULL, &domains, err) : error_no_memory(err);
    if (status == WATTIF_OK &&
        (status = events_resolve(json_string_value(names), domains, &list, err)) == WATTIF_OK &&
        (status = events_split(list, COPIES_OF_A_COUNTER, &split, err)) == WATTIF_OK) {
        *sets = json_array();
    }
    for (size_t i = 0; i < split.count; i++) {
        // In brackets, so that a set of one event is still a set.
        json_array_append_new(*sets, json_pack("[s]", split.items[i]));
        free(split.items[i]);
    }
    free(split.items);
    events_free(list);
    json_decref(names);
    return status;
}

// Native events are thousands, and so must be named.
static void add_available(const struct catalogue_entry *entry, void *events)
{
    if (entry->kind != EVENT_NATIVE && json_array_size(events) < EVENTS_MOST &&
        strcmp(entry->name, OPTIONAL_EVENT) != 0) {
        json_array_append_new(events, json_string(entry->name));
    }
}

// Sets that the file spells out stay as they are.
static wattif_status put_events(struct entry *root, bool *are_chosen, wattif_error *err)
{
    const struct entry *given = entry_find(root, "events");
    *are_chosen = entry_item_count(given) > 0;
    if (points_counter_sets(given) > 1) {
        return WATTIF_OK;
    }
    const struct entry *set = entry_item_count(given) == 1 ? entry_item(given, 0) : given;
    json_t *events = json_array();
    wattif_status status = entry_texts(set, events, err);
    if (json_array_size(events) == 0) {
        json_array_append_new(events, json_string(usual_events));
    } else if (json_array_size(events) == 1 && strcasecmp(text_at(events, 0), "all") == 0) {
        *are_chosen = false;
        json_array_set_new(events, 0, json_string(OPTIONAL_EVENT));
        catalogue_visit(add_available, events);
    }
    json_t *sets = NULL;
    if (status == WATTIF_OK) {
        status = entry_blame(set ? set : root, study_counter_sets(events, &sets, err), err);
    }
    json_decref(events);
    return status == WATTIF_OK ? entry_put(root, "events", sets, err) : status;
}

static wattif_status put_defaults(struct entry *root, wattif_error *err)
{
    wattif_status status = WATTIF_OK;
    if (!entry_find(root, "repeat")) {
        bool has_one_set = points_counter_sets(entry_find(root, "events")) == 1;
        status = entry_put(root, "repeat", json_string(has_one_set ? "10" : "5"), err);
    }
    if (status == WATTIF_OK && !entry_find(root, "resources")) {
        status = entry_put(root, "resources", json_object(), err);
    }
    // On a shared node, the noise of one run would reach a quiet one.
    struct entry *resources = status == WATTIF_OK ? entry_find(root, "resources") : NULL;
    if (resources && resources->kind == ENTRY_MAPPING && !entry_find(resources, "exclusive")) {
        status = entry_put(resources, "exclusive", json_string("true"), err);
    }
    return status;
}

// This host, "slurm", or the stem of the system's file.
static void tag_system(const struct plan *plan)
{
    const json_t *experiment = json_object_get(plan->json, "experiment");
    const char *word = basename(text_of(experiment, "system"));
    const struct scheduler *scheduler = scheduler_find(word);
    struct label system = scheduler && scheduler->is_serial
                              ? host_name()
                              : label_format("%.*s", (int)strcspn(word, "."), word);
    if (json_object_get(json_object_get(experiment, "tags"), STUDY_SYSTEM_TAG)) {
        return;
    }
    for (size_t i = 0; i < json_array_size(plan->points); i++) {
        json_array_append_new(json_object_get(json_array_get(plan->points, i), "options"),
                              json_sprintf("--tag=" STUDY_SYSTEM_TAG "=%s", system.text));
    }
}

wattif_status study_plan(const struct study_request *request, struct plan *plan, wattif_error *err)
{
    struct entry root = {.kind = ENTRY_MAPPING, .file = ""};
    wattif_status status = request->file ? document_read(request->file, &root, err)
                                         : put_command(&root, request->command, err);
    if (status == WATTIF_OK && request->name) {
        status = entry_put(&root, "name", json_text(request->name), err);
    }
    if (status == WATTIF_OK && request->events) {
        status = entry_put(&root, "events", json_text(request->events), err);
    }
    bool chooses_events = false;
    if (status == WATTIF_OK && (status = put_noise(&root, request->noise, err)) == WATTIF_OK &&
        (status = put_events(&root, &chooses_events, err)) == WATTIF_OK &&
        (status = put_defaults(&root, err)) == WATTIF_OK &&
        (status = experiment_plan(&root, request->overrides, plan, err)) == WATTIF_OK) {
        tag_system(plan);
        json_object_set_new(plan->json, "study",
                            json_pack("{ss}", "optional", chooses_events ? "" : OPTIONAL_EVENT));
    }
    entry_clear(&root);
    return status;
}

bool plan_is_study(const struct plan *plan)
{
    return json_object_get(plan->json, "study") != NULL;
}

bool study_is_optional(const struct plan *plan, const char *event)
{
    return strcmp(text_of(json_object_get(plan->json, "study"), "optional"), event) == 0;
}
