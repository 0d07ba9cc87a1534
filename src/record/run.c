// SPDX-License-Identifier: BSD-3-Clause
// A run in memory.
#include "record/run.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/host.h"
#include "base/random.h"
#include "base/text.h"

const char *const source_names[SOURCES] = {"measured", "estimated", "predicted", "unavailable"};
const char *const part_kind_names[PART_KINDS] = {"whole", "region", "mpi", "kernel",   "copy",
                                                 "wait",  "meter",  "job", "decision", "trial"};
const char *const run_status_names[RUN_STATUSES] = {"ok", "failed", "killed", "interrupted"};

bool metric_is_metered(const char *name)
{
    return text_ends_with(name, "_joules") || text_ends_with(name, "_watts");
}

void run_begin(struct run *run, const char *kind)
{
    run->kind = run_text(run, kind);
    run->host = run_text(run, host_name().text);
    run->name = run->trace = "";
    run->started_seconds = host_date_seconds();
    uint64_t bits = 0;
    if (getrandom(&bits, sizeof bits, GRND_NONBLOCK) != sizeof bits) {
        bits = hash_text(hash_mix((uint64_t)(run->started_seconds * 1e6)) + (uint64_t)getpid(),
                         run->host);
    }
    snprintf(run->id, sizeof run->id, "%0*" PRIx64, RUN_ID_LENGTH,
             hash_mix(bits) >> (64 - 4 * RUN_ID_LENGTH));
    memcpy(run->batch, run->id, sizeof run->id);
}

static char *text_at(uint64_t address)
{
    return (char *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
}

void run_clear(struct run *run)
{
    for (size_t i = 0; i < run->texts.capacity; i++) {
        if (run->texts.entries[i].used) {
            free(text_at(run->texts.entries[i].value));
        }
    }
    for (size_t i = 0; i < run->series.count; i++) {
        free(run->series.items[i].points.items);
    }
    map_clear(&run->texts);
    map_clear(&run->value_index);
    notes_clear(&run->notes);
    free(run->command.items);
    free(run->tags.items);
    free(run->parameters.items);
    free(run->values.items);
    free(run->facts.items);
    free(run->series.items);
    free(run->spans.items);
    free(run->attachments.items);
    *run = (struct run){0};
}

// In both maps, what collides with another's hash takes the next key.
const char *run_text(struct run *run, const char *text)
{
    if (!text || !*text) {
        return "";
    }
    uint64_t key = hash_text(1, text);
    for (const uint64_t *known; (known = map_find(&run->texts, key)); key++) {
        if (strcmp(text_at(*known), text) == 0) {
            return text_at(*known);
        }
    }
    char *copy = strdup(text);
    if (!copy || !map_put(&run->texts, key, (uintptr_t)copy)) {
        free(copy);
        run->is_out_of_memory = true;
        return "";
    }
    return copy;
}

static struct scope own_scope(struct run *run, struct scope scope)
{
    scope.host = run_text(run, scope.host);
    scope.part = run_text(run, scope.part);
    return scope;
}

static bool is_value_of(const struct value *value, struct scope scope, const char *name)
{
    return value->scope.rank == scope.rank && value->scope.thread == scope.thread &&
           value->scope.kind == scope.kind && strcmp(value->name, name) == 0 &&
           strcmp(value->scope.part, scope.part) == 0 && strcmp(value->scope.host, scope.host) == 0;
}

// Gives the key that the value has, or would get.
static struct value *find_value(const struct run *run, struct scope scope, const char *name,
                                uint64_t *key)
{
    *key = hash_mix((uint64_t)(uint32_t)scope.rank << 32 | (uint32_t)scope.thread) + scope.kind;
    *key = hash_text(hash_text(hash_text(*key, scope.host) + 1, scope.part) + 1, name);
    for (const uint64_t *index; (index = map_find(&run->value_index, *key)); ++*key) {
        if (is_value_of(&run->values.items[*index], scope, name)) {
            return &run->values.items[*index];
        }
    }
    return NULL;
}

void run_put(struct run *run, struct value value)
{
    value.scope = own_scope(run, value.scope);
    value.name = run_text(run, value.name);
    value.note = run_text(run, value.note);
    if (value.source == SOURCE_UNAVAILABLE || !isfinite(value.number)) {
        value.source = SOURCE_UNAVAILABLE;
        value.number = NAN;
    }
    uint64_t key = 0;
    struct value *known = find_value(run, value.scope, value.name, &key);
    if (known) {
        *known = value;
    } else if (ARRAY_RESERVE(run->values, run->values.count + 1) &&
               map_put(&run->value_index, key, run->values.count)) {
        run->values.items[run->values.count++] = value;
    } else {
        run->is_out_of_memory = true;
    }
}

void run_measured(struct run *run, struct scope scope, const char *name, double number)
{
    run_put(run, (struct value){scope, name, number, SOURCE_MEASURED, ""});
}

void run_unavailable(struct run *run, struct scope scope, const char *name, const char *reason)
{
    run_put(run, (struct value){scope, name, NAN, SOURCE_UNAVAILABLE, reason});
}

void run_add(struct run *run, struct value value)
{
    const struct value *known = run_find(run, value.scope, value.name);
    if (known) {
        value.number = text_starts_with(value.name, "max_")   ? MAX(value.number, known->number)
                       : text_starts_with(value.name, "min_") ? MIN(value.number, known->number)
                                                              : value.number + known->number;
        if (known->source >= value.source) {
            value.source = known->source;
            value.note = known->note;
        }
    }
    run_put(run, value);
}

const struct value *run_find(const struct run *run, struct scope scope, const char *name)
{
    return find_value(run, scope, name, &(uint64_t){0});
}

double run_number(const struct run *run, struct scope scope, const char *name)
{
    const struct value *value = run_find(run, scope, name);
    return value ? value->number : NAN;
}

static struct pair *find_pair(const pairs *list, const char *key)
{
    for (size_t i = 0; i < list->count; i++) {
        if (strcmp(list->items[i].key, key) == 0) {
            return &list->items[i];
        }
    }
    return NULL;
}

void run_set_pair(struct run *run, pairs *list, const char *key, const char *text)
{
    struct pair pair = {run_text(run, key), run_text(run, text)};
    struct pair *known = find_pair(list, key);
    if (known) {
        *known = pair;
    } else {
        run->is_out_of_memory |= !ARRAY_PUSH(*list, pair);
    }
}

const char *pairs_find(const pairs *list, const char *key)
{
    const struct pair *pair = find_pair(list, key);
    return pair ? pair->text : NULL;
}

static struct fact *find_fact(const struct run *run, const char *host, const char *key)
{
    for (size_t i = 0; i < run->facts.count; i++) {
        struct fact *fact = &run->facts.items[i];
        if (strcmp(fact->host, host) == 0 && strcmp(fact->key, key) == 0) {
            return fact;
        }
    }
    return NULL;
}

void run_set_fact(struct run *run, const char *host, const char *key, const char *text)
{
    struct fact fact = {run_text(run, host), run_text(run, key), run_text(run, text)};
    struct fact *known = find_fact(run, host, key);
    if (known) {
        *known = fact;
    } else {
        run->is_out_of_memory |= !ARRAY_PUSH(run->facts, fact);
    }
}

const char *run_fact(const struct run *run, const char *host, const char *key)
{
    const struct fact *fact = find_fact(run, host, key);
    return fact ? fact->text : NULL;
}

const char *run_any_fact(const struct run *run, const char *key)
{
    for (size_t i = 0; i < run->facts.count; i++) {
        if (strcmp(run->facts.items[i].key, key) == 0) {
            return run->facts.items[i].text;
        }
    }
    return NULL;
}

void run_add_word(struct run *run, const char *word)
{
    run->is_out_of_memory |= !ARRAY_PUSH(run->command, run_text(run, word));
}

void run_add_span(struct run *run, struct span span)
{
    span.scope = own_scope(run, span.scope);
    run->is_out_of_memory |= !ARRAY_PUSH(run->spans, span);
}

void run_add_series(struct run *run, const char *host, const char *device, const char *name,
                    const struct point *points, size_t count)
{
    if (count == 0) {
        return;
    }
    struct run_series series = {run_text(run, host),
                                run_text(run, device),
                                run_text(run, name),
                                {malloc(count * sizeof *points), count, count}};
    if (!series.points.items || !ARRAY_PUSH(run->series, series)) {
        free(series.points.items);
        run->is_out_of_memory = true;
        return;
    }
    memcpy(series.points.items, points, count * sizeof *points);
}

void run_attach(struct run *run, const char *name, const char *json)
{
    run_set_pair(run, &run->attachments, name, json);
}
