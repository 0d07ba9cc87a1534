// SPDX-License-Identifier: BSD-3-Clause
// Runs as the JSON Lines that Extra-P fits scaling models to.
#include <string.h>

#include "store/export.h"
#include "store/run_json.h"

// Extra-P takes lines of one call path, metric and point for repetitions, and wants the same
// parameters, all numbers, in every line.
struct experiment {
    struct export_job *job;
    json_t *first_point;
    struct run_id first_id;
    struct run texts;
    const char *covers;
    size_t unfinished;
    size_t pointless;
};

static json_t *point_of(const struct run *run)
{
    json_t *point = json_object();
    for (size_t i = 0; i < run->parameters.count; i++) {
        struct pair parameter = run->parameters.items[i];
        json_object_set_new(point, parameter.key, json_number_in(parameter.text));
    }
    return point;
}

static bool has_keys_of(const json_t *point, json_t *other)
{
    for (void *at = json_object_iter(other); at; at = json_object_iter_next(other, at)) {
        if (!json_object_get(point, json_object_iter_key(at))) {
            return false;
        }
    }
    return json_object_size(point) == json_object_size(other);
}

static void check_meters(struct experiment *experiment, const struct run *run)
{
    const char *covers = run_text(&experiment->texts, run_fact(run, "", FACT_COVERS));
    if (*covers && experiment->covers && covers != experiment->covers) {
        notes_add(&experiment->job->notes, "the runs' energy is from different sets of meters; "
                                           "'--format csv' shows which");
    }
    experiment->covers = *covers ? covers : experiment->covers;
}

static wattif_status check_run(void *context, const struct run *run, wattif_error *err)
{
    struct experiment *experiment = context;
    json_t *point = point_of(run);
    wattif_status status = WATTIF_OK;
    if (run->status != RUN_OK) {
        experiment->unfinished++;
    } else if (json_object_size(point) == 0) {
        experiment->pointless++;
    } else {
        check_meters(experiment, run);
        if (!experiment->first_point) {
            experiment->first_point = json_incref(point);
            memcpy(experiment->first_id.text, run->id, sizeof run->id);
        } else if (!has_keys_of(point, experiment->first_point)) {
            status = error_set(err, WATTIF_EINPUT,
                               "Extra-P needs the same numeric parameters in all runs, but %s and "
                               "%s differ; choose runs by NAME, --where or --since",
                               experiment->first_id.text, run->id);
        }
    }
    json_decref(point);
    return status;
}

// The root is the run's name with its other parameters, which keeps unlike runs apart.
static json_t *call_path(const struct run *run, const json_t *point, struct scope scope)
{
    char *text = NULL;
    size_t size = 0;
    FILE *path = open_memstream(&text, &size);
    if (!path) {
        return NULL;
    }
    fputs(run->name, path);
    for (size_t i = 0; i < run->parameters.count; i++) {
        struct pair parameter = run->parameters.items[i];
        if (!json_object_get(point, parameter.key)) {
            fprintf(path, " %s=%s", parameter.key, parameter.text);
        }
    }
    fputs(scope.kind == PART_WHOLE ? "" : "->", path);
    for (const char *at = scope.part; *at; at++) {
        fprintf(path, *at == '/' && scope.kind == PART_REGION ? "->" : "%c", *at);
    }
    json_t *string = fclose(path) == 0 ? json_text(text) : NULL;
    free(text);
    return string;
}

static bool write_line(FILE *file, const struct run *run, json_t *point, const struct value *value)
{
    char *metric = text_format(value->source == SOURCE_MEASURED ? "%s" : "%s (%s)", value->name,
                               source_names[value->source]);
    json_t *line = json_pack("{s:O, s:o, s:o, s:o}", "params", point, "callpath",
                             call_path(run, point, value->scope), "metric", json_text(metric),
                             "value", json_quantity(value->number));
    free(metric);
    if (!line) {
        return false;
    }
    json_write(file, line, JSON_ONE_LINE);
    fputc('\n', file);
    json_decref(line);
    return true;
}

static wattif_status write_run(void *context, const struct run *run, wattif_error *err)
{
    const struct experiment *experiment = context;
    json_t *point = point_of(run);
    // In one order, whatever that of the command line was.
    json_t *ordered = json_copy(experiment->first_point);
    bool is_written = json_object_update(ordered, point) == 0;
    bool is_wanted = run->status == RUN_OK && json_object_size(point) > 0;
    for (size_t i = 0; is_wanted && is_written && i < run->values.count; i++) {
        const struct value *value = &run->values.items[i];
        if (scope_is_whole_run(scope_part(value->scope, PART_WHOLE, "")) &&
            value->source != SOURCE_UNAVAILABLE) {
            is_written = write_line(experiment->job->file, run, ordered, value);
        }
    }
    json_decref(ordered);
    json_decref(point);
    return is_written ? WATTIF_OK : error_no_memory(err);
}

static void note_left_out(struct export_job *job, size_t count, const char *why)
{
    if (count > 0) {
        notes_add(&job->notes, "left out %zu run%s %s", count, plural(count), why);
    }
}

static wattif_status write_experiment(struct export_job *job, wattif_error *err)
{
    struct experiment experiment = {.job = job};
    wattif_status status = export_each(job, DETAIL_SUMMARY, check_run, &experiment, err);
    if (status == WATTIF_OK && !experiment.first_point) {
        status = error_set(err, WATTIF_EINPUT,
                           "Extra-P needs runs that ended well and have a numeric parameter; give "
                           "one as in 'wattif run --param size=1000'");
    }
    if (status == WATTIF_OK) {
        note_left_out(job, experiment.unfinished, "that did not end well");
        note_left_out(job, experiment.pointless, "without a numeric parameter");
        status = export_each(job, DETAIL_VALUES, write_run, &experiment, err);
    }
    json_decref(experiment.first_point);
    run_clear(&experiment.texts);
    return status;
}

const struct export_format extrap_format = {"extrap", ".jsonl", write_experiment};
