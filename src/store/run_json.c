// SPDX-License-Identifier: BSD-3-Clause
// Writing a run as JSON.
#include "store/run_json.h"

#include <string.h>

#include "base/shell.h"
#include "store/utf8.h"

char *run_command_line(const struct run *run)
{
    char *text = NULL;
    size_t size = 0;
    FILE *line = open_memstream(&text, &size);
    if (!line) {
        return NULL;
    }
    for (size_t i = 0; i < run->command.count; i++) {
        fputs(i == 0 ? "" : " ", line);
        shell_write(line, run->command.items[i], i == 0);
    }
    if (fclose(line) != 0) {
        free(text);
        return NULL;
    }
    return text;
}

json_t *parameter_to_json(const char *text)
{
    json_t *number = json_number_in(text);
    // Most readers of JSON round integers beyond 2^53.
    bool is_exact =
        json_is_real(number) || (json_is_integer(number) && json_number_value(number) < 0x1p53 &&
                                 json_number_value(number) > -0x1p53);
    if (is_exact && strcmp(json_number_text(number).text, text) == 0) {
        return number;
    }
    json_decref(number);
    return json_text(text);
}

// These two take the references. When memory runs out they yield NULL, and go on doing so.
static json_t *with(json_t *object, const char *key, json_t *value)
{
    char *mended = utf8_is_valid(key) ? NULL : utf8_mended(key);
    bool is_set = json_object_set_new(object, mended ? mended : key, value) == 0;
    free(mended);
    if (!is_set) {
        json_decref(object);
    }
    return is_set ? object : NULL;
}

static json_t *index_or_null(int32_t index)
{
    return index == SCOPE_ALL ? json_null() : json_integer(index);
}

static json_t *pairs_to_json(const pairs *list, json_t *(*convert)(const char *text))
{
    json_t *object = json_object();
    for (size_t i = 0; i < list->count; i++) {
        object = with(object, list->items[i].key, convert(list->items[i].text));
    }
    return object;
}

static json_t *meters_to_json(const char *covers)
{
    json_t *array = json_array();
    char *copy = utf8_mended(covers ? covers : "");
    for (char *meter = copy, *end; meter && *meter; meter = end ? end + 2 : NULL) {
        end = strstr(meter, ", ");
        array =
            json_appended(array, json_stringn(meter, end ? (size_t)(end - meter) : strlen(meter)));
    }
    free(copy);
    return array;
}

static json_t *metric_to_json(const struct run *run, const struct value *value)
{
    json_t *object = json_pack("{s:o, s:s}", "value", json_quantity(value->number), "source",
                               source_names[value->source]);
    if (value->source == SOURCE_UNAVAILABLE) {
        object = with(object, "reason", json_text(value->note));
    } else if (*value->note) {
        object = with(object, "note", json_text(value->note));
    }
    if (strcmp(value->name, "energy_joules") == 0) {
        object = with(object, "covers", meters_to_json(run_fact(run, "", FACT_COVERS)));
        object = with(object, "shared", json_boolean(run_fact(run, "", FACT_SHARED)));
    }
    return object;
}

static json_t *scope_to_json(struct scope scope)
{
    return json_pack("{s:o, s:o, s:o, s:s, s:o}", "host", json_text_or_null(scope.host), "rank",
                     index_or_null(scope.rank), "thread", index_or_null(scope.thread), "kind",
                     part_kind_names[scope.kind], "part", json_text_or_null(scope.part));
}

static json_t *value_to_json(const struct value *value)
{
    json_t *object = with(scope_to_json(value->scope), "name", json_text(value->name));
    object = with(object, "value", json_quantity(value->number));
    object = with(object, "source", json_string(source_names[value->source]));
    return with(object, "note", json_text_or_null(value->note));
}

static json_t *series_to_json(const struct run_series *series)
{
    json_t *seconds = json_array();
    json_t *mean = json_array();
    json_t *peak = json_array();
    for (size_t i = 0; i < series->points.count; i++) {
        seconds = json_appended(seconds, json_quantity(series->points.items[i].seconds));
        mean = json_appended(mean, json_quantity(series->points.items[i].mean));
        peak = json_appended(peak, json_quantity(series->points.items[i].peak));
    }
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "host", json_text_or_null(series->host),
                     "device", json_text(series->device), "name", json_text(series->name),
                     "seconds", seconds, "mean", mean, "peak", peak);
}

static json_t *span_to_json(const struct span *span)
{
    json_t *object = scope_to_json(span->scope);
    object = with(object, "start_seconds", json_quantity(span->start_seconds));
    return with(object, "end_seconds", json_quantity(span->end_seconds));
}

static json_t *labels_to_json(const struct run *run)
{
    json_t *argv = json_array();
    for (size_t i = 0; i < run->command.count; i++) {
        argv = json_appended(argv, json_text(run->command.items[i]));
    }
    char *command = run_command_line(run);
    json_t *object = with(json_object(), "version", json_integer(RUN_JSON_VERSION));
    object = with(object, "id", json_text(run->id));
    object = with(object, "batch", json_text(run->batch));
    object = with(object, "kind", json_text(run->kind));
    object = with(object, "name", json_text(run->name));
    object = with(object, "command", json_text(command));
    object = with(object, "argv", argv);
    object = with(object, "host", json_text(run->host));
    object = with(object, "started_seconds", json_quantity(run->started_seconds));
    object = with(object, "status", json_string(run_status_names[run->status]));
    object = with(object, "exit_status", json_integer(run->exit_status));
    object = with(object, "parameters", pairs_to_json(&run->parameters, parameter_to_json));
    object = with(object, "tags", pairs_to_json(&run->tags, json_text));
    free(command);
    return with(object, "trace", json_text_or_null(run->trace));
}

void run_attach_json(struct run *run, const char *name, json_t *document)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = document ? open_memstream(&text, &size) : NULL;
    if (stream) {
        json_write(stream, document, JSON_ONE_LINE);
    }
    if (stream && fclose(stream) == 0 && text) {
        run_attach(run, name, text);
    } else {
        run->is_out_of_memory = true;
    }
    free(text);
    json_decref(document);
}

static json_t *attachment_to_json(const char *text)
{
    json_t *document = json_loads(text, JSON_DECODE_ANY, NULL);
    return document ? document : json_null(); // as in a store that another program has changed
}

json_t *run_to_json(const struct run *run)
{
    json_t *metrics = json_object();
    json_t *values = json_array();
    for (size_t i = 0; i < run->values.count; i++) {
        const struct value *value = &run->values.items[i];
        if (scope_is_whole_run(value->scope)) {
            metrics = with(metrics, value->name, metric_to_json(run, value));
        } else {
            values = json_appended(values, value_to_json(value));
        }
    }
    json_t *facts = json_array();
    for (size_t i = 0; i < run->facts.count; i++) {
        const struct fact *fact = &run->facts.items[i];
        facts = json_appended(
            facts, json_pack("{s:o, s:o, s:o}", "host", json_text_or_null(fact->host), "key",
                             json_text(fact->key), "value", json_text(fact->text)));
    }
    json_t *series = json_array();
    for (size_t i = 0; i < run->series.count; i++) {
        series = json_appended(series, series_to_json(&run->series.items[i]));
    }
    json_t *spans = json_array();
    for (size_t i = 0; i < run->spans.count; i++) {
        spans = json_appended(spans, span_to_json(&run->spans.items[i]));
    }
    json_t *object = with(labels_to_json(run), "metrics", metrics);
    object = with(object, "warnings", json_notes(&run->notes));
    object = with(object, "facts", facts);
    object = with(object, "values", values);
    object = with(object, "series", series);
    object = with(object, "spans", spans);
    if (run->attachments.count > 0) {
        object = with(object, "attachments", pairs_to_json(&run->attachments, attachment_to_json));
    }
    return object;
}
