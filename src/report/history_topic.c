// SPDX-License-Identifier: BSD-3-Clause
// Each name's runs over time, with the changes that `wattif history` finds.
// Runs with other parameters or noise are another variant, which --where would choose.
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analyse/history.h"
#include "analyse/metrics.h"
#include "base/random.h"
#include "base/statistics.h"
#include "campaign/sweep/plan.h"
#include "noise/pattern.h"
#include "report/run_sets.h"

enum { LEAST_RUNS = 4, MOST_METRICS = 5, MOST_NAMES = 40, MOST_SERIES = 8 };
// Of one metric and grouping, and of all names. The name that passes the second is the last.
enum { VIEW_POINTS = 400, ALL_POINTS = 16000 };

struct shown {
    const struct past_series *series;
    const struct run *example; // of its variant
};

// The series of one metric, with those that changed first.
struct view {
    ARRAY(struct history) histories; // one for each variant
    ARRAY(struct shown) entries;
};

static const char *name_of(const struct run *run, struct run *texts)
{
    (void)texts;
    bool is_executed = strcmp(run->kind, "run") == 0 || strcmp(run->kind, "bench") == 0;
    return run->status == RUN_OK && is_executed ? run->name : NULL;
}

// A sum, so that the order of the parameters does not matter.
static const char *variant_of(const struct run *run, struct run *texts)
{
    uint64_t sum = (uintptr_t)run_text(texts, pairs_find(&run->tags, NOISE_TAG));
    for (size_t i = 0; i < run->parameters.count; i++) {
        struct pair pair = run->parameters.items[i];
        sum += hash_text(hash_text(1, pair.key), pair.text);
    }
    return run_text(texts, label_format("%" PRIx64, sum).text);
}

static const char *occasion_of(const struct run *run)
{
    const char *campaign = pairs_find(&run->tags, TAG_CAMPAIGN);
    return campaign ? campaign : run->batch;
}

// The repetitions of one run, sweep or study are no history.
static bool has_past(const run_set *set)
{
    for (size_t i = 1; set->count >= LEAST_RUNS && i < set->count; i++) {
        if (strcmp(occasion_of(set->items[i]), occasion_of(set->items[0])) != 0) {
            return true;
        }
    }
    return false;
}

static bool read_history(const run_set *variant, const char *metric, bool is_by_host,
                         struct history *history)
{
    size_t first = variant->count;
    for (size_t count = 0; first > 0 && count < HISTORY_USUAL_RUNS;) {
        count += !isnan(run_number(variant->items[--first], WHOLE_RUN, metric));
    }
    for (size_t i = first; i < variant->count; i++) {
        const struct run *run = variant->items[i];
        const struct value *value = run_find(run, WHOLE_RUN, metric);
        if (value && !isnan(value->number)) {
            struct past_run past = {.started_seconds = run->started_seconds,
                                    .source = value->source};
            memcpy(past.id, run->id, sizeof past.id);
            history_add(history, is_by_host ? run->host : "", metric_covers(run, metric), past,
                        value->number);
        }
    }
    return history_finish(history);
}

static bool read_view(const run_sets *variants, const char *metric, bool is_by_host,
                      struct view *view)
{
    bool ok = ARRAY_RESERVE(view->histories, variants->count);
    for (size_t v = 0; ok && v < variants->count; v++) {
        struct history *history = &view->histories.items[view->histories.count++];
        ok = !has_past(&variants->items[v]) ||
             read_history(&variants->items[v], metric, is_by_host, history);
    }
    for (int is_steady = 0; is_steady < 2; is_steady++) {
        for (size_t v = 0; ok && v < variants->count; v++) {
            const struct history *history = &view->histories.items[v];
            for (size_t s = 0; ok && s < history->series.count; s++) {
                struct shown entry = {&history->series.items[s], variants->items[v].items[0]};
                ok = (entry.series->changes.count == 0) != is_steady ||
                     entry.series->runs.count < LEAST_RUNS || ARRAY_PUSH(view->entries, entry);
            }
        }
    }
    return ok;
}

static void view_clear(struct view *view)
{
    for (size_t i = 0; i < view->histories.count; i++) {
        history_clear(&view->histories.items[i]);
    }
    free(view->histories.items);
    free(view->entries.items);
}

static int by_number(const void *a, const void *b)
{
    double first = **(const double *const *)a;
    double second = **(const double *const *)b;
    return (first > second) - (first < second);
}

// [index, id, seconds, value] for one run. For several, those of the middle one by value, and then
// their count, the least and the largest.
static json_t *bin_as_json(const struct past_series *series, const double **bin, size_t count)
{
    qsort(bin, count, sizeof *bin, by_number);
    ptrdiff_t index = bin[count / 2] - series->numbers.items;
    const struct past_run *run = &series->runs.items[index];
    return json_pack(count > 1 ? "[I, s, f, f, I, f, f]" : "[I, s, f, f]", (json_int_t)index,
                     run->id, run->started_seconds, *bin[count / 2], (json_int_t)count, *bin[0],
                     *bin[count - 1]);
}

// No bin reaches across a change.
static json_t *points_of(const struct past_series *series, size_t most)
{
    size_t width = CEIL_DIV(series->runs.count, most) | 1; // odd, to have a middle
    const double **bin = calloc(width, sizeof *bin);
    json_t *points = bin ? json_array() : NULL;
    for (size_t i = 0, count = 0, next = 0; points && i < series->runs.count; i++) {
        bin[count++] = &series->numbers.items[i];
        bool ends_level =
            next < series->changes.count && series->changes.items[next].index == i + 1;
        next += ends_level;
        if (ends_level || count == width || i + 1 == series->runs.count) {
            json_array_append_new(points, bin_as_json(series, bin, count));
            count = 0;
        }
    }
    free(bin);
    return points;
}

// The stretches between the changes, each with its median.
static json_t *levels_of(const struct past_series *series)
{
    const changes *steps = &series->changes;
    json_t *levels = json_array();
    for (size_t i = 0; i <= steps->count; i++) {
        size_t first = i > 0 ? steps->items[i - 1].index : 0;
        size_t end = i < steps->count ? steps->items[i].index : series->runs.count;
        double level = i > 0          ? steps->items[i - 1].after
                       : steps->count ? steps->items[0].before
                                      : median_of(series->numbers.items, end);
        json_array_append_new(
            levels,
            json_pack("{s:s, s:I, s:I, s:f, s:f, s:f}", "id", series->runs.items[first].id, "index",
                      (json_int_t)first, "runs", (json_int_t)(end - first), "started_seconds",
                      series->runs.items[first].started_seconds, "last_seconds",
                      series->runs.items[end - 1].started_seconds, "median", level));
    }
    return levels;
}

static json_t *series_as_json(struct shown entry, size_t most_points)
{
    const struct past_series *series = entry.series;
    enum source source = SOURCE_MEASURED;
    for (size_t i = 0; i < series->runs.count; i++) {
        source = MAX(source, series->runs.items[i].source);
    }
    json_t *where = json_array();
    const pairs *parameters = &entry.example->parameters;
    for (size_t i = 0; i < parameters->count; i++) {
        json_array_append_new(where, json_pack("[o, o]", json_text(parameters->items[i].key),
                                               json_text(parameters->items[i].text)));
    }
    const char *noise = pairs_find(&entry.example->tags, NOISE_TAG);
    if (noise) {
        json_array_append_new(where, json_pack("[s, o]", NOISE_TAG, json_text(noise)));
    }
    // The points come first, since a median sorts the numbers.
    json_t *points = points_of(series, most_points);
    return json_pack("{s:o, s:o, s:o, s:s, s:o, s:o}", "where", where, "host",
                     json_text(series->group), "covers", json_text(series->covers), "source",
                     source_names[source], "points", points, "levels", levels_of(series));
}

struct tally {
    size_t changed_series;
    size_t points;
};

// With `views` NULL it only counts the series that changed.
static bool add_view(const run_sets *variants, const char *metric, bool is_by_host, json_t *views,
                     struct tally *tally)
{
    struct view view = {0};
    bool ok = read_view(variants, metric, is_by_host, &view);
    size_t changed = 0;
    for (size_t i = 0; i < view.entries.count; i++) {
        changed += view.entries.items[i].series->changes.count > 0;
    }
    tally->changed_series += changed;
    size_t count = MIN(view.entries.count, MOST_SERIES);
    if (ok && views && count > 0) {
        json_t *list = json_array();
        for (size_t i = 0; ok && i < count; i++) {
            json_t *series = series_as_json(view.entries.items[i], VIEW_POINTS / MAX(count, 2));
            tally->points += json_array_size(json_object_get(series, "points"));
            ok = json_array_append_new(list, series) == 0;
        }
        ok &= json_array_append_new(views, json_pack("{s:o, s:b, s:I, s:I, s:o}", "metric",
                                                     json_text(metric), "is_by_host", is_by_host,
                                                     "series_count", (json_int_t)view.entries.count,
                                                     "changed_count", (json_int_t)changed, "series",
                                                     list)) == 0;
    }
    view_clear(&view);
    return ok;
}

// Without `views`, only the first metric is looked at.
static bool add_views(const run_set *name, json_t *views, struct tally *tally)
{
    const char *metrics[MOST_METRICS];
    size_t count = run_set_metrics(name, metrics, views ? MOST_METRICS : 1);
    run_sets variants = {0};
    run_sets hosts = {0};
    bool ok =
        run_sets_of_set(name, variant_of, &variants) && run_sets_of_set(name, run_key_host, &hosts);
    for (size_t i = 0; ok && i < count; i++) {
        ok = (hosts.count < 2 || add_view(&variants, metrics[i], true, views, tally)) &&
             add_view(&variants, metrics[i], false, views, tally);
    }
    run_sets_clear(&variants);
    run_sets_clear(&hosts);
    return ok;
}

static bool add_name(const run_set *name, json_t *topics, struct tally *tally)
{
    json_t *views = json_array();
    bool ok = views && add_views(name, views, tally);
    if (ok && json_array_size(views) > 0) {
        json_t *topic = json_pack("{s:o, s:i, s:O}", "name", json_text(name->items[0]->name),
                                  "most_runs", HISTORY_USUAL_RUNS, "views", views);
        ok = json_array_append_new(topics, topic) == 0;
    }
    json_decref(views);
    return ok;
}

static wattif_status gather(const struct topic_source *source, json_t *topics, wattif_error *err)
{
    run_sets names = {0};
    run_sets order = {0}; // borrows from `names`, with those that changed first
    bool ok = run_sets_of_source(source, name_of, &names) && ARRAY_RESERVE(order, names.count);
    for (size_t i = 0, changed = 0; ok && i < names.count; i++) {
        struct tally tally = {0};
        if (has_past(&names.items[i])) {
            ok = add_views(&names.items[i], NULL, &tally);
            size_t place = tally.changed_series > 0 ? changed++ : order.count;
            memmove(&order.items[place + 1], &order.items[place],
                    (order.count++ - place) * sizeof *order.items);
            order.items[place] = names.items[i];
        }
    }
    struct tally tally = {0};
    size_t seen = 0;
    while (ok && seen < order.count && tally.points < ALL_POINTS &&
           json_array_size(topics) < MOST_NAMES) {
        ok = add_name(&order.items[seen++], topics, &tally);
    }
    topics_tell_left_out(topics, order.count - seen);
    free(order.items);
    run_sets_clear(&names);
    return ok ? WATTIF_OK : error_no_memory(err);
}

const struct topic_kind history_topic = {"history", gather};
