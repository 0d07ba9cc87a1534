// SPDX-License-Identifier: BSD-3-Clause
// Puts each combination of values into the command, the labels and the environment.
#include "campaign/sweep/points.h"

#include <stdlib.h>
#include <string.h>

#include "base/shell.h"
#include "campaign/command_line.h"
#include "campaign/sweep/grid.h"
#include "campaign/sweep/parameters.h"
#include "campaign/sweep/plan.h"
#include "campaign/sweep/resources.h"
#include "campaign/sweep/template.h"
#include "noise/pattern.h"
#include "sense/events.h"

// [a, b] is one set; [[a, b], [c]] and ["a,b", c] are two. A comma between slashes is an event's
// own.
static bool has_several_sets(const struct entry *events)
{
    for (size_t i = 0; i < entry_item_count(events); i++) {
        const char *text = entry_item(events, i)->text;
        if (!text || text[strcspn(text, ",/")] == ',') {
            return true;
        }
    }
    return false;
}

size_t points_counter_sets(const struct entry *events)
{
    return has_several_sets(events) ? entry_item_count(events) : 1;
}

// Gives the option for wattif run, or "" for the default events.
static wattif_status read_set(const struct entry *set, json_t *options, wattif_error *err)
{
    json_t *names = json_array();
    wattif_error list = {""};
    wattif_status status = entry_texts(set, names, err);
    for (size_t i = 0; i < json_array_size(names); i++) {
        error_append(&list, "%s%s", i ? "," : "", text_at(names, i));
    }
    json_decref(names);
    if (status == WATTIF_OK && *list.text) {
        struct event_list *events = NULL;
        unsigned domains = 0;
        domains_parse(NULL, &domains, err);
        status = entry_blame(set, events_resolve(list.text, domains, &events, err), err);
        events_free(events);
        error_prefix(&list, "--events=");
    }
    json_array_append_new(options, json_string(list.text));
    return status;
}

static bool is_shell(const char *program)
{
    static const char *const shells[] = {"sh", "bash", "dash", "ksh", "zsh", "csh", "tcsh", "fish"};
    for (size_t i = 0; i < COUNT_OF(shells); i++) {
        if (strcmp(basename(program), shells[i]) == 0) {
            return true;
        }
    }
    return false;
}

// As in "-o pipefail" or "-euo pipefail".
static bool takes_value(const char *option)
{
    return (*option == '-' || *option == '+') && option[1] != '-' && strpbrk(option, "oO");
}

// Whether the word is what follows "sh -c", with whatever other options.
static bool is_shell_script(const json_t *words, size_t index)
{
    bool follows_shell = false;
    bool follows_c = false;
    for (size_t i = 0; i < index; i++) {
        const char *word = text_at(words, i);
        bool is_option =
            *word == '-' || *word == '+' || (i > 0 && takes_value(text_at(words, i - 1)));
        if (follows_c && !is_option) {
            follows_shell = follows_c = false; // that was the script
        } else if (follows_shell && word[0] == '-' && word[1] != '-' && strchr(word, 'c')) {
            follows_c = true;
        } else {
            follows_shell |= is_shell(word);
        }
    }
    return follows_c;
}

static wattif_status check_script(const char *script, const json_t *values, wattif_error *err)
{
    json_t *risky = json_object();
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach((json_t *)values, name, value)
    {
        if (!is_plain_word(json_string_value(value))) {
            json_object_set(risky, name, value);
        }
    }
    wattif_status status = WATTIF_OK;
    if ((name = template_find(script, risky))) {
        status = error_set(err, WATTIF_EINPUT,
                           "a shell would read '%.80s' in place of {%s}; write "
                           "\"$WATTIF_PARAM_%s\" there",
                           text_of(values, name), name, name);
    }
    json_decref(risky);
    return status;
}

static wattif_status append_filled(const char *word, const json_t *values, json_t *words,
                                   wattif_error *err)
{
    json_t *filled = NULL;
    wattif_status status = template_fill(word, values, &filled, err);
    return status == WATTIF_OK && json_array_append_new(words, filled) != 0 ? error_no_memory(err)
                                                                            : status;
}

// A launcher belongs to the site and knows no parameters, but it does know the resources.
static wattif_status append_launcher(const json_t *launcher, const json_t *point, wattif_error *err)
{
    json_t *values = json_pack("{ss ss ss}", "nodes", "1", "cpus", "1", "tasks_per_node", "1");
    json_t *resources = json_object_get(point, "resources");
    json_object_update(values, resources);
    if (!*text_of(values, "tasks")) {
        long long tasks = strtoll(text_of(values, "nodes"), NULL, 10) *
                          strtoll(text_of(values, "tasks_per_node"), NULL, 10);
        json_object_set_new(values, "tasks", json_sprintf("%lld", tasks));
    }
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && i < json_array_size(launcher); i++) {
        status =
            append_filled(text_at(launcher, i), values, json_object_get(point, "command"), err);
    }
    if (status != WATTIF_OK) {
        error_format(err, "the system's launcher may use only {tasks}, {nodes}, {cpus}, "
                          "{tasks_per_node} and resources that the experiment sets");
    }
    json_decref(values);
    return status;
}

static wattif_status fill_command(const struct point_recipe *recipe, const json_t *words,
                                  json_t *point, wattif_error *err)
{
    const json_t *values = json_object_get(point, "parameters");
    json_t *command = json_object_get(point, "command");
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && i < json_array_size(words); i++) {
        const char *word = text_at(words, i);
        if (strcmp(word, "{launcher}") == 0 && !json_object_get(values, "launcher")) {
            status = append_launcher(recipe->launcher, point, err);
        } else if ((status = append_filled(word, values, command, err)) == WATTIF_OK &&
                   strchr(word, '{') && is_shell_script(command, json_array_size(command) - 1)) {
            status = check_script(word, values, err);
        }
    }
    if (status == WATTIF_OK && !*text_at(command, 0)) {
        status = error_set(err, WATTIF_EINPUT, "the command is empty");
    }
    return entry_blame(recipe->command, status, err);
}

static wattif_status fill_pairs(const struct entry *section, bool are_variables,
                                const json_t *values, json_t *object, wattif_error *err)
{
    if (section && section->kind != ENTRY_MAPPING) {
        return entry_error(section, err, "%s takes names and values, as in {NAME: value}",
                           section->key);
    }
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && section && i < section->children.count; i++) {
        const struct entry *pair = &section->children.items[i];
        if (are_variables
                ? !is_identifier(pair->key) || strcmp(pair->key, "WATTIF_STORE") == 0
                : !*pair->key || strchr(pair->key, '=') || strcmp(pair->key, TAG_CAMPAIGN) == 0) {
            return entry_error(pair, err, "'%.80s' cannot be a name in %s; choose another",
                               pair->key, section->key);
        }
        const char *text = NULL;
        json_t *filled = NULL;
        if ((status = entry_text(pair, &text, err)) == WATTIF_OK) {
            status = entry_blame(pair, template_fill(text, values, &filled, err), err);
            json_object_set_new(object, pair->key, filled);
        }
    }
    return status;
}

static void append_labels(json_t *options, const char *flag, json_t *labels)
{
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach(labels, key, value)
    {
        json_array_append_new(options,
                              json_sprintf("--%s=%s=%s", flag, key, json_string_value(value)));
    }
}

// With no word on its size, a job gets the tasks that its "mpirun -np N" will ask for.
static void infer_tasks(const json_t *point)
{
    json_t *resources = json_object_get(point, "resources");
    const json_t *words = json_object_get(point, "command");
    if (!command_is_launcher(text_at(words, 0)) || *text_of(resources, "tasks") ||
        *text_of(resources, "nodes") || *text_of(resources, "tasks_per_node")) {
        return;
    }
    for (size_t i = 1; i + 1 < json_array_size(words); i++) {
        const char *count = text_at(words, i + 1);
        if (strcmp(text_at(words, i), "-np") == 0 || strcmp(text_at(words, i), "-n") == 0) {
            if (*count && !count[strspn(count, "0123456789")]) {
                json_object_set_new(resources, "tasks", json_string(count));
            }
            return;
        }
    }
}

static wattif_status fill_point(const struct point_recipe *recipe, const json_t *words,
                                json_t *point, wattif_error *err)
{
    json_t *values = json_object_get(point, "parameters");
    json_t *tags = json_object();
    wattif_status status =
        resources_read(recipe->resources, values, json_object_get(point, "resources"), err);
    if (status == WATTIF_OK) {
        status = fill_command(recipe, words, point, err);
        infer_tasks(point);
    }
    if (status == WATTIF_OK) {
        status = fill_pairs(recipe->environment, true, values,
                            json_object_get(point, "environment"), err);
    }
    if (status == WATTIF_OK) {
        status = fill_pairs(recipe->tags, false, values, tags, err);
    }
    append_labels(json_object_get(point, "options"), "param", values);
    append_labels(json_object_get(point, "options"), "tag", tags);
    grid_append_options(recipe->knobs, values, json_object_get(point, "options"));
    json_decref(tags);
    return status;
}

static wattif_status fill_noise(const struct entry *item, json_t *point, wattif_error *err)
{
    const char *text = NULL;
    json_t *filled = NULL;
    struct noise_pattern pattern;
    wattif_status status = entry_text(item, &text, err);
    if (status != WATTIF_OK) {
        return status;
    }
    status = template_fill(text, json_object_get(point, "parameters"), &filled, err);
    if (status == WATTIF_OK &&
        (status = noise_pattern_parse(json_string_value(filled), &pattern, err)) == WATTIF_OK) {
        json_object_set_new(point, "noise", json_text(pattern.text));
        json_array_append_new(json_object_get(point, "options"),
                              json_sprintf("--noise=%s", pattern.text));
    }
    json_decref(filled);
    return entry_blame(item, status, err);
}

static wattif_status append_for_each_set(json_t *point, const json_t *sets, json_t *points,
                                         wattif_error *err)
{
    for (size_t i = 0; i < json_array_size(sets); i++) {
        json_t *copy = json_copy(point);
        json_t *options = json_copy(json_object_get(point, "options"));
        if (*text_at(sets, i)) {
            json_array_append(options, json_array_get(sets, i));
        }
        int failures = json_object_set_new(copy, "options", options);
        if (json_array_append_new(points, copy) != 0 || failures) {
            return error_no_memory(err);
        }
    }
    return WATTIF_OK;
}

wattif_status points_make(const struct point_recipe *recipe, json_t *points, wattif_error *err)
{
    json_t *words = json_array();
    json_t *sets = json_array();
    const struct entry *events = recipe->events;
    wattif_status status = template_words(recipe->command, words, err);
    for (size_t i = 0; status == WATTIF_OK && i < points_counter_sets(events); i++) {
        status = read_set(has_several_sets(events) ? entry_item(events, i) : events, sets, err);
    }
    size_t combinations = (size_t)parameters_combinations(recipe->parameters);
    size_t patterns = MAX(entry_item_count(recipe->noise), 1);
    for (size_t i = 0; status == WATTIF_OK && i < combinations * patterns; i++) {
        json_t *point =
            json_pack("{so s[] s[] s{} s{} si}", "parameters",
                      parameters_combination(recipe->parameters, i / patterns), "command",
                      "options", "environment", "resources", "batch", (int)json_array_size(points));
        status = point ? fill_point(recipe, words, point, err) : error_no_memory(err);
        if (status == WATTIF_OK && entry_item_count(recipe->noise) > 0) {
            status = fill_noise(entry_item(recipe->noise, i % patterns), point, err);
        }
        if (status == WATTIF_OK) {
            status = append_for_each_set(point, sets, points, err);
        }
        json_decref(point);
    }
    json_decref(words);
    json_decref(sets);
    return status;
}
