// SPDX-License-Identifier: BSD-3-Clause
// Reads an experiment file.
#include "campaign/sweep/experiment.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/units.h"
#include "campaign/sweep/grid.h"
#include "campaign/sweep/parameters.h"
#include "campaign/sweep/points.h"
#include "campaign/sweep/scheduler.h"
#include "campaign/sweep/system.h"
#include "campaign/sweep/template.h"

enum { MOST_NAME_BYTES = 80 };
enum {
    VERSION,
    NAME,
    COMMAND,
    PARAMETERS,
    REPEAT,
    EVENTS,
    NOISE,
    RESOURCES,
    PROLOGUE,
    EPILOGUE,
    HOSTS,
    TAGS,
    ENVIRONMENT,
    RETRIES,
    WARMUP,
    SEED,
    METRIC,
    SYSTEM,
    KNOBS,
    KEYS
};
static const char *const keys[KEYS] = {"version", "name",   "command",     "parameters", "repeat",
                                       "events",  "noise",  "resources",   "prologue",   "epilogue",
                                       "hosts",   "tags",   "environment", "retries",    "warmup",
                                       "seed",    "metric", "system",      "knobs"};

struct reading {
    struct entry root;
    const struct entry *given[KEYS];
    struct experiment_overrides overrides;
    json_t *parameters;
    json_t *plan;
};

// Without one, it is called after its file.
static wattif_status read_name(const struct entry *root, struct label *name, wattif_error *err)
{
    const char *stem = basename(root->file);
    const char *dot = strrchr(stem, '.');
    *name = label_format("%.*s", (int)(dot ? (size_t)(dot - stem) : strlen(stem)), stem);
    const struct entry *source = root;
    for (size_t i = 0; i < root->children.count; i++) {
        const struct entry *child = &root->children.items[i];
        if (strcasecmp(child->key, keys[NAME]) == 0) {
            *name = label_format("%s", child->text ? child->text : "");
            source = child;
        }
    }
    if (!*name->text || strlen(name->text) > MOST_NAME_BYTES || strcmp(name->text, "last") == 0) {
        return entry_error(source, err, "name takes 1 to %d bytes of text, other than 'last'",
                           MOST_NAME_BYTES);
    }
    return WATTIF_OK;
}

static wattif_status read_counts(struct reading *reading, wattif_error *err)
{
    static const struct {
        int key, initial, least, most;
    } counts[] = {{REPEAT, 1, 1, PLAN_MOST_RUNS},
                  {RETRIES, 0, 0, 100},
                  {WARMUP, 1, 0, 100},
                  {SEED, 1, 0, INT_MAX}};
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && i < COUNT_OF(counts); i++) {
        int key = counts[i].key;
        int count = counts[i].initial;
        status = entry_count(reading->given[key], counts[i].least, counts[i].most, &count, err);
        count = key == REPEAT && reading->overrides.repeat ? reading->overrides.repeat : count;
        json_object_set_new(reading->plan, keys[key], json_integer(count));
    }
    return status;
}

// One text, or a list of lines.
static wattif_status read_script(struct reading *reading, int key, wattif_error *err)
{
    json_t *lines = json_array();
    json_t *script = json_string("");
    wattif_status status = entry_texts(reading->given[key], lines, err);
    for (size_t i = 0; status == WATTIF_OK && script && i < json_array_size(lines); i++) {
        const char *name = template_find(text_at(lines, i), reading->parameters);
        if (name) {
            status = entry_error(entry_item(reading->given[key], i), err,
                                 "a shell reads the %s, so it cannot have {%s}; write "
                                 "\"$WATTIF_PARAM_%s\"",
                                 keys[key], name, name);
        }
        json_t *longer = json_sprintf("%s%s\n", json_string_value(script), text_at(lines, i));
        json_decref(script);
        script = longer;
    }
    json_decref(lines);
    json_object_set_new(reading->plan, keys[key], script);
    return status;
}

static wattif_status read_texts(struct reading *reading, wattif_error *err)
{
    const char *hosts = NULL;
    const char *metric = "";
    struct label name;
    wattif_status status = WATTIF_OK;
    if ((status = read_name(&reading->root, &name, err)) != WATTIF_OK ||
        (status = entry_text(reading->given[HOSTS], &hosts, err)) != WATTIF_OK ||
        (status = entry_text(reading->given[METRIC], &metric, err)) != WATTIF_OK ||
        (status = read_script(reading, PROLOGUE, err)) != WATTIF_OK) {
        return status;
    }
    if (hosts && strcasecmp(hosts, "each") != 0 && strcasecmp(hosts, "any") != 0) {
        return entry_error(reading->given[HOSTS], err, "hosts is each or any, not '%.80s'", hosts);
    }
    metric = reading->overrides.metric ? reading->overrides.metric : metric;
    json_object_set_new(reading->plan, "name", json_text(name.text));
    json_object_set_new(reading->plan, "metric", json_text(metric));
    json_object_set_new(reading->plan, "by_host",
                        json_boolean(hosts && strcasecmp(hosts, "each") == 0));
    return read_script(reading, EPILOGUE, err);
}

// A file that the experiment names is looked for beside it.
static wattif_status read_system(struct reading *reading, wattif_error *err)
{
    const char *word = "local";
    wattif_status status = entry_text(reading->given[SYSTEM], &word, err);
    if (status != WATTIF_OK) {
        return status;
    }
    struct path beside = path_join("", reading->root.file);
    char *slash = strrchr(beside.text, '/');
    if (reading->overrides.system) {
        word = reading->overrides.system;
    } else if (slash && *word != '/' && !scheduler_find(word)) {
        slash[1] = '\0';
        beside = path_join(beside.text, word);
        word = beside.text;
    }
    json_t *system = NULL;
    status = system_read(word, &system, err);
    json_object_set_new(reading->plan, "system", system);
    struct path whole;
    json_object_set_new(
        json_object_get(reading->plan, "experiment"), keys[SYSTEM],
        json_text(!scheduler_find(word) && realpath(word, whole.text) ? whole.text : word));
    return status;
}

static wattif_status read_points(struct reading *reading, wattif_error *err)
{
    const struct entry *const *given = reading->given;
    if (!given[COMMAND]) {
        return entry_error(&reading->root, err,
                           "an experiment needs a line such as 'command: ./solver {size}'; "
                           "'wattif sweep --init' writes an example");
    }
    double count = parameters_combinations(reading->parameters) *
                   (double)points_counter_sets(given[EVENTS]) *
                   (double)MAX(entry_item_count(given[NOISE]), 1) *
                   json_number_value(json_object_get(reading->plan, "repeat"));
    if (count > PLAN_MOST_RUNS) {
        return entry_error(given[PARAMETERS] ? given[PARAMETERS] : &reading->root, err,
                           "this makes %.15g runs, and the limit is %s; use fewer values or "
                           "repetitions",
                           count, format_count(PLAN_MOST_RUNS).text);
    }
    struct point_recipe recipe = {
        .command = given[COMMAND],
        .events = given[EVENTS],
        .knobs = given[KNOBS],
        .noise = given[NOISE],
        .resources = given[RESOURCES],
        .tags = given[TAGS],
        .environment = given[ENVIRONMENT],
        .parameters = reading->parameters,
        .launcher = json_object_get(json_object_get(reading->plan, "system"), "launcher"),
    };
    return points_make(&recipe, json_object_get(reading->plan, "points"), err);
}

static wattif_status keep_document(struct reading *reading, wattif_error *err)
{
    json_t *document = json_object();
    for (size_t key = 0; key < KEYS; key++) {
        if (reading->given[key]) {
            json_object_set_new(document, keys[key], entry_json(reading->given[key]));
        }
    }
    return json_object_set_new(reading->plan, "experiment", document) == 0 ? WATTIF_OK
                                                                           : error_no_memory(err);
}

static wattif_status read_root(struct reading *reading, wattif_error *err)
{
    struct path source;
    struct path directory;
    if (!realpath(reading->root.file, source.text)) {
        source = path_join("", reading->root.file);
    }
    if (!getcwd(directory.text, sizeof directory.text) ||
        !(reading->plan =
              json_pack("{si so ss s[] s[]}", "version", 1, "source", json_text(source.text),
                        "directory", directory.text, "hosts", "points"))) {
        return error_set(err, WATTIF_EINPUT,
                         "the working folder is gone or its name is not UTF-8; start from another");
    }
    const struct entry **given = reading->given;
    wattif_status status = WATTIF_OK;
    if ((status = document_check_version(&reading->root, err)) != WATTIF_OK ||
        (status = entry_sort(&reading->root, keys, KEYS, given, err)) != WATTIF_OK ||
        (status = keep_document(reading, err)) != WATTIF_OK ||
        (status = parameters_read(given[PARAMETERS], reading->parameters, err)) != WATTIF_OK ||
        (status = grid_read(given[KNOBS], reading->parameters, err)) != WATTIF_OK ||
        (status = read_counts(reading, err)) != WATTIF_OK ||
        (status = read_texts(reading, err)) != WATTIF_OK ||
        (status = read_system(reading, err)) != WATTIF_OK) {
        return status;
    }
    return read_points(reading, err);
}

wattif_status experiment_plan(const struct entry *root, struct experiment_overrides overrides,
                              struct plan *plan, wattif_error *err)
{
    struct reading reading = {.root = *root, .overrides = overrides, .parameters = json_object()};
    wattif_status status = read_root(&reading, err);
    if (status == WATTIF_OK) {
        status = plan_adopt(plan, json_incref(reading.plan), err);
    }
    json_decref(reading.plan);
    json_decref(reading.parameters);
    return status;
}

wattif_status experiment_read(const char *path, struct experiment_overrides overrides,
                              struct plan *plan, wattif_error *err)
{
    struct entry root = {0};
    wattif_status status = document_read(path, &root, err);
    if (status == WATTIF_OK) {
        status = experiment_plan(&root, overrides, plan, err);
    }
    entry_clear(&root);
    return status;
}

bool experiment_has_suffix(const char *word)
{
    return text_ends_with(word, ".yaml") || text_ends_with(word, ".yml");
}

wattif_status experiment_name(const char *path, struct label *name, wattif_error *err)
{
    struct entry root = {0};
    wattif_status status = document_read(path, &root, err);
    if (status == WATTIF_OK) {
        status = read_name(&root, name, err);
    }
    entry_clear(&root);
    return status;
}
