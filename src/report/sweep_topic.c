// SPDX-License-Identifier: BSD-3-Clause
// The sweeps among the runs, each with the table that `wattif sweep` ends with, for several
// metrics.
#include <math.h>
#include <string.h>

#include "campaign/sweep/plan.h"
#include "campaign/sweep/study.h"
#include "campaign/sweep/table_json.h"
#include "campaign/tune/result.h"
#include "noise/pattern.h"
#include "report/run_sets.h"

enum { MOST_SWEEPS = 24, MOST_METRICS = 12, MOST_SAMPLES = 20 };
// Rows and laws, over all sweeps and metrics. The sweep that passes it is the last.
enum { ALL_ENTRIES = 2500 };
enum { MOST_ROWS = 1000 };

static const char *campaign_of(const struct run *run, struct run *texts)
{
    (void)texts;
    return run->status == RUN_OK ? pairs_find(&run->tags, TAG_CAMPAIGN) : NULL;
}

// Noise studies and tunings are campaigns too.
static bool is_plain(const run_set *sweep)
{
    for (size_t i = 0; i < sweep->count; i++) {
        const struct run *run = sweep->items[i];
        if (strcmp(run->kind, TUNING_KIND) == 0 ||
            (pairs_find(&run->tags, NOISE_TAG) && pairs_find(&run->tags, STUDY_SYSTEM_TAG))) {
            return false;
        }
    }
    return true;
}

static bool fill_table(const run_set *sweep, bool is_by_host, struct sweep_table *table)
{
    const struct run *first = sweep->items[0];
    for (size_t i = 0; i < first->parameters.count; i++) {
        sweep_table_add_axis(table, first->parameters.items[i].key, false);
    }
    if (pairs_find(&first->tags, NOISE_TAG) && !pairs_find(&first->parameters, NOISE_TAG)) {
        sweep_table_add_axis(table, NOISE_TAG, false);
    }
    if (is_by_host) {
        sweep_table_add_axis(table, "host", true);
    }
    for (size_t i = 0; i < sweep->count && table->rows.count <= MOST_ROWS; i++) {
        sweep_table_add_run(table, sweep->items[i]);
    }
    return !table->is_out_of_memory;
}

// The runs do not say that the experiment had `hosts: each`, but then each host ran all of it.
static bool find_layout(const run_set *sweep, bool *is_by_host, size_t *row_count)
{
    struct sweep_table together = {.metric = "wall_seconds"};
    struct sweep_table apart = together;
    run_sets hosts = {0};
    bool ok = run_sets_of_set(sweep, run_key_host, &hosts) && fill_table(sweep, false, &together) &&
              fill_table(sweep, true, &apart);
    *is_by_host = hosts.count > 1 && apart.rows.count == hosts.count * together.rows.count;
    for (size_t i = 0; together.rows.count > 1 && i < apart.rows.count; i++) {
        *is_by_host &= apart.rows.items[i].numbers.count == apart.rows.items[0].numbers.count;
    }
    *row_count = *is_by_host ? apart.rows.count : together.rows.count;
    run_sets_clear(&hosts);
    sweep_table_clear(&together);
    sweep_table_clear(&apart);
    return ok;
}

// A finished row's numbers are sorted, so of many these are evenly spaced quantiles.
static json_t *samples_of(const struct sweep_row *row)
{
    json_t *samples = json_array();
    size_t count = MIN(row->numbers.count, MOST_SAMPLES);
    for (size_t i = 0; i < count; i++) {
        size_t index = i * (row->numbers.count - 1) / MAX(count - 1, 1);
        json_array_append_new(samples, json_number_or_null(row->numbers.items[index]));
    }
    return samples;
}

// The places as the user wrote them, such as "64KiB".
static json_t *texts_of(const struct sweep_table *table, const struct sweep_row *row)
{
    json_t *texts = json_array();
    for (size_t i = 0; i < table->axes.count; i++) {
        json_array_append_new(texts, json_text(row->places[i].text));
    }
    return texts;
}

// What the command prints, and what a chart needs besides.
static json_t *table_as_json(const struct sweep_table *table)
{
    json_t *axes = json_array();
    for (size_t i = 0; i < table->axes.count; i++) {
        const struct sweep_axis *axis = &table->axes.items[i];
        json_array_append_new(axes,
                              json_pack("{s:o, s:b, s:b}", "name", json_text(axis->name),
                                        "is_numeric", axis->is_numeric, "varies", axis->varies));
    }
    json_t *object = json_pack("{s:o, s:I}", "axes", axes, "runs_left_out",
                               (json_int_t)table->runs_without_metric);
    if (!sweep_table_to_json(table, object)) {
        json_decref(object);
        return NULL;
    }
    for (size_t i = 0; i < table->rows.count; i++) {
        json_t *row = json_array_get(json_object_get(object, "results"), i);
        json_object_set_new(row, "texts", texts_of(table, &table->rows.items[i]));
        json_object_set_new(row, "samples", samples_of(&table->rows.items[i]));
    }
    for (size_t i = 0; i < table->laws.count; i++) {
        const struct sweep_law *law = &table->laws.items[i];
        json_t *entry = json_array_get(json_object_get(object, "laws"), i);
        json_object_set_new(entry, "row", json_integer((json_int_t)law->row));
        json_object_set_new(entry, "is_poor",
                            json_boolean(law->is_fitted && law_is_poor(&law->scaling.best)));
    }
    return object;
}

static bool add_tables(const run_set *sweep, bool is_by_host, json_t *tables, size_t *entries)
{
    const char *metrics[MOST_METRICS];
    size_t count = run_set_metrics(sweep, metrics, MOST_METRICS);
    // It stops adding metrics at a fifth of the room that is left.
    size_t most = *entries + CEIL_DIV(ALL_ENTRIES - *entries, 5);
    bool ok = true;
    for (size_t i = 0; ok && i < count && *entries < most; i++) {
        struct sweep_table table = {.metric = metrics[i]};
        ok = fill_table(sweep, is_by_host, &table) && sweep_table_finish(&table) &&
             json_array_append_new(tables, table_as_json(&table)) == 0;
        *entries += table.rows.count + table.laws.count;
        sweep_table_clear(&table);
    }
    return ok;
}

// One that is too large has no tables.
static bool add_sweep(const run_set *sweep, json_t *topics, size_t *entries)
{
    bool is_by_host = false;
    size_t row_count = 0;
    bool ok = find_layout(sweep, &is_by_host, &row_count);
    if (!ok || row_count < 2) {
        return ok;
    }
    const struct run *newest = run_set_newest(sweep);
    json_t *tables = json_array();
    json_t *topic =
        json_pack("{s:o, s:o, s:I, s:f, s:o}", "name", json_text(newest->name), "id",
                  json_text(campaign_of(newest, NULL)), "runs", (json_int_t)sweep->count,
                  "started_seconds", sweep->items[0]->started_seconds, "tables", tables);
    return json_array_append_new(topics, topic) == 0 &&
           (row_count > MOST_ROWS || add_tables(sweep, is_by_host, tables, entries));
}

static wattif_status gather(const struct topic_source *source, json_t *topics, wattif_error *err)
{
    run_sets sweeps = {0};
    bool ok = run_sets_of_source(source, campaign_of, &sweeps);
    size_t entries = 0;
    size_t seen = 0;
    for (; ok && seen < sweeps.count && entries < ALL_ENTRIES &&
           json_array_size(topics) < MOST_SWEEPS;
         seen++) {
        ok = !is_plain(&sweeps.items[seen]) || add_sweep(&sweeps.items[seen], topics, &entries);
    }
    topics_tell_left_out(topics, sweeps.count - seen);
    run_sets_clear(&sweeps);
    return ok ? WATTIF_OK : error_no_memory(err);
}

const struct topic_kind sweep_topic = {"sweep", gather};
