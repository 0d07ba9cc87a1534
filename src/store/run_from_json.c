// SPDX-License-Identifier: BSD-3-Clause
// Reading a run from JSON. Keys that are not known are passed over.
#include <math.h>

#include "store/run_json.h"
#include "store/run_words.h"

// The readers below go on after a fault, with empty values, and only the first fault is told.
struct reader {
    struct run *run;
    struct label place; // such as "values[3]."
    wattif_status status;
    wattif_error *err;
};

enum presence { OPTIONAL, REQUIRED };

static void expect(struct reader *reader, bool holds, const char *key, const char *what)
{
    if (!holds && reader->status == WATTIF_OK) {
        reader->status = error_set(reader->err, WATTIF_EINPUT, "'%s%s' must be %s",
                                   reader->place.text, key, what);
    }
}

static bool is_absent(const json_t *value)
{
    return !value || json_is_null(value);
}

static const char *as_text(struct reader *reader, const json_t *value, const char *key,
                           enum presence presence)
{
    expect(reader, json_is_string(value) || (presence == OPTIONAL && is_absent(value)), key,
           "a string");
    return run_text(reader->run, json_string_value(value));
}

static const char *read_text(struct reader *reader, const json_t *object, const char *key,
                             enum presence presence)
{
    return as_text(reader, json_object_get(object, key), key, presence);
}

static double as_number(struct reader *reader, const json_t *value, const char *key)
{
    expect(reader, json_is_number(value) || json_is_null(value), key, "a number or null");
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static double read_number(struct reader *reader, const json_t *object, const char *key)
{
    return as_number(reader, json_object_get(object, key), key);
}

static int32_t read_integer(struct reader *reader, const json_t *object, const char *key,
                            int32_t if_absent)
{
    const json_t *value = json_object_get(object, key);
    double number = json_number_value(value);
    bool is_valid = json_is_number(value) && fabs(number) <= INT32_MAX && number == trunc(number);
    expect(reader, is_valid || is_absent(value), key, "a whole number below 2^31, or null");
    return is_valid ? (int32_t)number : if_absent;
}

static int read_choice(struct reader *reader, const json_t *object, const char *key,
                       const char *const *words, int count)
{
    int index = word_index(read_text(reader, object, key, REQUIRED), words, count);
    if (index < count) {
        return index;
    }
    struct label choices = label_format("one of %s", words[0]);
    for (int i = 1; i < count; i++) {
        label_append(&choices, ", %s", words[i]);
    }
    expect(reader, false, key, choices.text);
    return 0;
}

static json_t *read_array(struct reader *reader, const json_t *object, const char *key)
{
    json_t *array = json_object_get(object, key);
    expect(reader, json_is_array(array) || is_absent(array), key, "an array");
    return array;
}

static struct scope read_scope(struct reader *reader, const json_t *object)
{
    struct scope scope;
    scope.host = read_text(reader, object, "host", OPTIONAL);
    scope.rank = read_integer(reader, object, "rank", SCOPE_ALL);
    scope.thread = read_integer(reader, object, "thread", SCOPE_ALL);
    scope.kind = (enum part_kind)read_choice(reader, object, "kind", part_kind_names, PART_KINDS);
    scope.part = read_text(reader, object, "part", OPTIONAL);
    return scope;
}

static void read_value_of(struct reader *reader, const json_t *object, struct scope scope,
                          const char *name)
{
    struct value value = {scope, name, .number = read_number(reader, object, "value")};
    value.source = (enum source)read_choice(reader, object, "source", source_names, SOURCES);
    value.note =
        read_text(reader, object, json_object_get(object, "reason") ? "reason" : "note", OPTIONAL);
    run_put(reader->run, value);
}

static void read_value(struct reader *reader, const json_t *object)
{
    struct scope scope = read_scope(reader, object);
    read_value_of(reader, object, scope, read_text(reader, object, "name", REQUIRED));
}

static void read_fact(struct reader *reader, const json_t *object)
{
    const char *host = read_text(reader, object, "host", OPTIONAL);
    const char *key = read_text(reader, object, "key", REQUIRED);
    run_set_fact(reader->run, host, key, read_text(reader, object, "value", REQUIRED));
}

static void read_series(struct reader *reader, const json_t *object)
{
    const char *host = read_text(reader, object, "host", OPTIONAL);
    const char *device = read_text(reader, object, "device", OPTIONAL);
    const char *name = read_text(reader, object, "name", REQUIRED);
    const json_t *seconds = read_array(reader, object, "seconds");
    const json_t *mean = read_array(reader, object, "mean");
    const json_t *peak = read_array(reader, object, "peak");
    size_t count = json_array_size(seconds);
    expect(reader, json_array_size(mean) == count, "mean", "as long as 'seconds'");
    expect(reader, json_array_size(peak) == count, "peak", "as long as 'seconds'");
    struct point *points = calloc(count + 1, sizeof *points);
    reader->run->is_out_of_memory |= !points;
    for (size_t i = 0; points && i < count; i++) {
        points[i].seconds = as_number(reader, json_array_get(seconds, i), "seconds[]");
        points[i].mean = as_number(reader, json_array_get(mean, i), "mean[]");
        points[i].peak = as_number(reader, json_array_get(peak, i), "peak[]");
    }
    run_add_series(reader->run, host, device, name, points, points ? count : 0);
    free(points);
}

static void read_span(struct reader *reader, const json_t *object)
{
    struct span span = {.scope = read_scope(reader, object)};
    span.start_seconds = read_number(reader, object, "start_seconds");
    span.end_seconds = read_number(reader, object, "end_seconds");
    run_add_span(reader->run, span);
}

static void read_word(struct reader *reader, const json_t *value)
{
    run_add_word(reader->run, as_text(reader, value, "", REQUIRED));
}

static void read_warning(struct reader *reader, const json_t *value)
{
    notes_add(&reader->run->notes, "%s", as_text(reader, value, "", REQUIRED));
}

static void read_each(struct reader *reader, const json_t *object, const char *key,
                      void (*read_item)(struct reader *reader, const json_t *item))
{
    const json_t *array = read_array(reader, object, key);
    for (size_t i = 0; reader->status == WATTIF_OK && i < json_array_size(array); i++) {
        const json_t *item = json_array_get(array, i);
        reader->place = label_format("%s[%zu]%s", key, i, json_is_object(item) ? "." : "");
        read_item(reader, item);
    }
    reader->place = (struct label){0};
}

static void read_pairs(struct reader *reader, const json_t *object, const char *list_key,
                       pairs *list)
{
    json_t *members = json_object_get(object, list_key);
    expect(reader, json_is_object(members) || is_absent(members), list_key, "an object");
    reader->place = label_format("%s.", list_key);
    const char *key = NULL;
    const json_t *value = NULL;
    json_object_foreach(members, key, value)
    {
        if (json_is_number(value)) {
            run_set_pair(reader->run, list, key, json_number_text(value).text);
        } else {
            run_set_pair(reader->run, list, key, as_text(reader, value, key, REQUIRED));
        }
    }
    reader->place = (struct label){0};
}

static void read_attachments(struct reader *reader, const json_t *object)
{
    json_t *members = json_object_get(object, "attachments");
    expect(reader, json_is_object(members) || is_absent(members), "attachments", "an object");
    const char *name = NULL;
    json_t *document = NULL;
    json_object_foreach(members, name, document)
    {
        run_attach_json(reader->run, name, json_incref(document));
    }
}

static void read_metrics(struct reader *reader, const json_t *object)
{
    json_t *metrics = json_object_get(object, "metrics");
    expect(reader, json_is_object(metrics), "metrics", "an object");
    const char *name = NULL;
    const json_t *metric = NULL;
    json_object_foreach(metrics, name, metric)
    {
        reader->place = label_format("metrics.%s.", name);
        read_value_of(reader, metric, WHOLE_RUN, name);
    }
    reader->place = (struct label){0};
}

static void read_labels(struct reader *reader, const json_t *object)
{
    static const char id_form[] = "12 characters from 0-9 and a-f";
    struct run *run = reader->run;
    expect(reader, id_read(read_text(reader, object, "id", OPTIONAL), run->id), "id", id_form);
    const char *batch = read_text(reader, object, "batch", OPTIONAL);
    expect(reader, id_read(*batch ? batch : run->id, run->batch), "batch", id_form);
    run->kind = read_text(reader, object, "kind", REQUIRED);
    run->name = read_text(reader, object, "name", REQUIRED);
    run->host = read_text(reader, object, "host", OPTIONAL);
    run->trace = read_text(reader, object, "trace", OPTIONAL);
    const json_t *started = json_object_get(object, "started_seconds");
    expect(reader, json_is_number(started), "started_seconds", "a number");
    run->started_seconds = json_number_value(started);
    run->status =
        (enum run_status)read_choice(reader, object, "status", run_status_names, RUN_STATUSES);
    run->exit_status = read_integer(reader, object, "exit_status", 0);
    read_each(reader, object, "argv", read_word);
    read_pairs(reader, object, "parameters", &run->parameters);
    read_pairs(reader, object, "tags", &run->tags);
}

wattif_status run_from_json(const json_t *object, struct run *run, wattif_error *err)
{
    if (!json_object_get(object, "id")) {
        return error_set(err, WATTIF_EINPUT, "this is not a run of wattif's: it has no 'id'");
    }
    struct reader reader = {.run = run, .err = err};
    if (read_integer(&reader, object, "version", RUN_JSON_VERSION) > RUN_JSON_VERSION) {
        return error_set(err, WATTIF_EUNAVAILABLE,
                         "this run was written by a newer wattif; upgrade to read it");
    }
    read_labels(&reader, object);
    read_metrics(&reader, object);
    read_each(&reader, object, "warnings", read_warning);
    read_each(&reader, object, "facts", read_fact);
    read_each(&reader, object, "values", read_value);
    read_each(&reader, object, "series", read_series);
    read_each(&reader, object, "spans", read_span);
    read_attachments(&reader, object);
    return run->is_out_of_memory ? error_no_memory(err) : reader.status;
}
