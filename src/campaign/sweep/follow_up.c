// SPDX-License-Identifier: BSD-3-Clause
// Turns a study's experiment into its follow-up, and spells that as YAML.
#include "campaign/sweep/follow_up.h"

#include <string.h>

#include "campaign/sweep/study.h"

#define PLAIN "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./="

// A JSON string is also one of YAML.
static void write_text(FILE *file, const char *text)
{
    if (*text && !text[strspn(text, PLAIN)] && strcmp(text, "-") != 0) {
        fputs(text, file);
        return;
    }
    json_t *quoted = json_text(text);
    json_write(file, quoted, JSON_ONE_LINE);
    json_decref(quoted);
}

// The two outer levels of mappings get a line for each key.
static void write_value(FILE *file, json_t *value, int depth)
{
    if (json_is_string(value)) {
        write_text(file, json_string_value(value));
        return;
    }
    bool has_lines = depth < 2 && json_object_size(value) > 0;
    const char *brackets = json_is_array(value) ? "[]" : "{}";
    fprintf(file, "%.*s", !has_lines, brackets);
    for (size_t i = 0; i < json_array_size(value); i++) {
        fputs(i ? ", " : "", file);
        write_value(file, json_array_get(value, i), 2);
    }
    const char *before = "";
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
        json_t *member = json_object_iter_value(at);
        fputs(!has_lines ? before : depth == 0 ? "\n" : "\n  ", file);
        write_text(file, json_object_iter_key(at));
        fputs(depth == 0 && json_object_size(member) > 0 ? ":" : ": ", file);
        write_value(file, member, depth + 1);
        before = ", ";
    }
    fputs(has_lines ? "" : brackets + 1, file);
}

static bool has_numeric_parameter(const struct plan *plan)
{
    json_t *parameters = json_object_get(json_array_get(plan->points, 0), "parameters");
    bool has_one = false;
    for (void *at = json_object_iter(parameters); at; at = json_object_iter_next(parameters, at)) {
        json_t *value = json_number_in(text_of(parameters, json_object_iter_key(at)));
        has_one |= value != NULL;
        json_decref(value);
    }
    return has_one;
}

// Extra-P takes no run without a numeric parameter.
static void add_size(FILE *file, json_t *experiment)
{
    if (!json_object_get(experiment, "parameters")) {
        json_object_set_new(experiment, "parameters", json_object());
    }
    json_t *parameters = json_object_get(experiment, "parameters");
    const char *name = json_object_get(parameters, "size") ? "scale" : "size";
    json_object_set_new(parameters, name, json_pack("[s]", "1"));
    fprintf(file, "# First put {%s} into the command, and list its values below.\n", name);
}

static void write_file(FILE *file, const struct follow_up *follow_up, json_t *experiment)
{
    fputs("# Measures the counters that survived noise. Extra-P wants five values or more of each\n"
          "# parameter. After 'wattif sweep' of this file, 'wattif export NAME --format extrap'\n"
          "# gives its input.\n",
          file);
    if (!json_object_get(experiment, "command")) {
        json_object_set_new(experiment, "command", json_pack("[o]", json_text(follow_up->program)));
        fputs("# The study's command is not known, so write it out below.\n", file);
    }
    if (!has_numeric_parameter(follow_up->plan)) {
        add_size(file, experiment);
    }
    write_value(file, experiment, 0);
    fputc('\n', file);
}

wattif_status follow_up_text(const struct follow_up *follow_up, char **text, wattif_error *err)
{
    json_t *experiment = json_pack("{ss}", "name", "");
    json_object_update_new(experiment,
                           json_deep_copy(json_object_get(follow_up->plan->json, "experiment")));
    json_object_del(experiment, "noise");
    json_object_del(experiment, "events");
    json_object_set_new(experiment, "name", json_text(follow_up->name));
    json_object_set_new(experiment, "repeat", json_string("5"));
    json_object_set_new(experiment, "metric", json_text(follow_up->metric));
    json_t *sets = NULL;
    wattif_status status = json_array_size(follow_up->events) > 0
                               ? study_counter_sets(follow_up->events, &sets, err)
                               : WATTIF_OK;
    json_object_set_new(experiment, "events",
                        json_array_size(sets) == 1 ? json_deep_copy(follow_up->events)
                                                   : json_incref(sets));
    if (status == WATTIF_OK) {
        size_t bytes = 0;
        FILE *file = experiment ? open_memstream(text, &bytes) : NULL;
        if (file) {
            write_file(file, follow_up, experiment);
        }
        status = file && fclose(file) == 0 ? WATTIF_OK : error_no_memory(err);
    }
    json_decref(sets);
    json_decref(experiment);
    return status;
}
