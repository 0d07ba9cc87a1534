// SPDX-License-Identifier: BSD-3-Clause
// What a campaign's runs come to: medians, speed-up, and how they scale.
#include "cli/campaign/sweep_results.h"

#include <math.h>
#include <stdlib.h>

#include "analyse/metrics.h"
#include "analyse/sweep_table.h"
#include "campaign/sweep/table_json.h"
#include "cli/figures.h"

// Further parameters share the last of so many columns.
enum { MOST_AXIS_COLUMNS = 20 };

static wattif_status read_runs(struct store *store, const char *campaign, struct sweep_table *table,
                               wattif_error *err)
{
    const struct pair where[] = {{TAG_CAMPAIGN, campaign}, {"status", "ok"}};
    run_ids ids = {0};
    wattif_status status = store_find(
        store, &(struct run_filter){.where = where, .where_count = COUNT_OF(where)}, &ids, err);
    for (size_t i = 0; status == WATTIF_OK && i < ids.count; i++) {
        struct run run = {0};
        status = store_load(store, ids.items[i].text, DETAIL_SUMMARY, &run, err);
        if (status == WATTIF_OK && run.status == RUN_OK) {
            table->metric = table->metric ? table->metric : metric_default(&run);
            sweep_table_add_run(table, &run);
        }
        run_clear(&run);
    }
    table->metric = table->metric ? table->metric : "wall_seconds";
    free(ids.items);
    return status;
}

static void add_places(struct table *out, const struct sweep_table *table,
                       const struct sweep_row *row)
{
    struct label cell = {0};
    for (size_t i = 0; i < table->axes.count; i++) {
        const struct sweep_axis *axis = &table->axes.items[i];
        label_append(&cell, "%s%s", *cell.text ? " " : "",
                     printable(row ? row->places[i].text : axis->name, 60).text);
        if (i + 1 >= MOST_AXIS_COLUMNS && i + 1 < table->axes.count) {
            continue;
        }
        if (row) {
            table_cell(out, "%s", cell.text);
        } else {
            table_column(out, axis->is_numeric ? 'r' : 'l', cell.text);
        }
        cell = (struct label){0};
    }
}

static void add_metric(struct table *out, const char *name, double number, enum source source)
{
    table_cell(out, "%s%s", source == SOURCE_MEASURED || isnan(number) ? "" : "~",
               format_metric(name, number).text);
}

static void print_rows(const struct sweep_table *table)
{
    bool has_interval = false;
    bool is_shared = false;
    bool meters_differ = false;
    const char *covers = NULL;
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct sweep_row *row = &table->rows.items[i];
        has_interval |= !isnan(row->confidence);
        if (!isnan(row->joules)) {
            is_shared |= row->is_energy_shared;
            meters_differ |= covers && covers != row->covers;
            covers = row->covers;
        }
    }
    struct table out = {0};
    add_places(&out, table, NULL);
    const char *headings[] = {"runs",
                              table->metric,
                              has_interval ? "interval" : NULL,
                              covers ? "energy" : NULL,
                              meters_differ ? "meters" : NULL,
                              table->workers ? "speed-up" : NULL,
                              table->workers ? "efficiency" : NULL};
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
        if (headings[i]) {
            table_column(&out, 'r', headings[i]);
        }
    }
    for (size_t i = 0; i < table->rows.count; i++) {
        const struct sweep_row *row = &table->rows.items[i];
        add_places(&out, table, row);
        table_cell(&out, "%zu", row->numbers.count);
        add_metric(&out, table->metric, row->median.middle, row->source);
        if (has_interval) {
            table_cell(&out, isnan(row->confidence) ? "-" : "%s to %s",
                       format_metric(table->metric, row->median.low).text,
                       format_metric(table->metric, row->median.high).text);
        }
        if (covers) {
            add_metric(&out, "energy_joules", row->joules, row->energy_source);
        }
        if (meters_differ) {
            table_cell(&out, "%s", isnan(row->joules) ? "-" : row->covers);
        }
        if (table->workers) {
            table_cell(&out, isnan(row->speedup) ? "-" : "%.2f", row->speedup);
            table_cell(&out, isnan(row->efficiency) ? "-" : "%.0f%%", 100 * row->efficiency);
        }
    }
    table_print(&out);
    puts(
        has_interval
            ? "\nValues are medians. An interval, by order statistics, has at least 90% confidence."
            : "\nValues are medians. An interval needs 5 runs.");
    if (table->workers) {
        write_line(stdout, "Speed-up and efficiency are against the smallest value of %s.",
                   table->workers->name);
    }
    if (is_shared) {
        puts("Other jobs were on the meters, so the energy is not these runs' alone.");
    }
}

static struct label held_fixed(const struct sweep_table *table, const struct sweep_law *law)
{
    struct label text = {0};
    for (size_t i = 0; i < table->axes.count; i++) {
        if (i != law->axis && table->axes.items[i].varies) {
            label_append(&text, "%s%s=%s", *text.text ? " " : "", table->axes.items[i].name,
                         table->rows.items[law->row].places[i].text);
        }
    }
    return text;
}

static void add_law(struct table *out, const struct sweep_table *table, const struct sweep_law *law)
{
    const char *x = table->axes.items[law->axis].name;
    const struct scaling *fit = &law->scaling;
    table_cell(out, "%s", held_fixed(table, law).text);
    table_cell(out, "%s", law->is_fitted ? law_text(&fit->best, x).text : "-");
    table_cell(out, law->is_fitted ? "error %.1f%%" : "-", 100 * fit->best.error_share);
    if (!law->is_fitted) {
        table_cell(out, "%s", sweep_why_unfitted(law).text);
    } else if (law_is_poor(&fit->best)) {
        table_cell(out, "a poor fit: do not rely on it");
    } else {
        table_cell(out, fit->rival.term_count ? "%s is not ruled out" : "%.0s",
                   law_shape(&fit->rival, x).text);
    }
}

static void print_laws(const struct sweep_table *table, size_t axis)
{
    struct table out = {.indent = 2};
    table_columns(&out, "llrl", NULL);
    const struct sweep_law *fullest = NULL;
    bool has_fit = false;
    for (size_t i = 0; i < table->laws.count; i++) {
        const struct sweep_law *law = &table->laws.items[i];
        if (law->axis == axis) {
            add_law(&out, table, law);
            has_fit |= law->is_fitted;
            fullest = !fullest || law->point_count > fullest->point_count ? law : fullest;
        }
    }
    const char *x = table->axes.items[axis].name;
    if (has_fit) {
        putchar('\n');
        write_line(stdout, "Scaling of %s with %s (log is to base 2; errors are cross-validated):",
                   table->metric, x);
        table_print(&out);
    } else if (fullest) {
        putchar('\n');
        write_line(stdout, "No scaling law for %s: %s.", x, sweep_why_unfitted(fullest).text);
    }
    table_clear(&out);
}

static void print_text(const struct sweep_table *table)
{
    if (table->rows.count == 0) {
        write_line(stdout, "No run has ended well and has %s.", table->metric);
        return;
    }
    print_rows(table);
    if (table->runs_without_metric > 0) {
        write_line(stdout, "Left out for want of a comparable %s: %zu run%s.", table->metric,
                   table->runs_without_metric, plural(table->runs_without_metric));
    }
    for (size_t i = 0; i < table->axes.count; i++) {
        print_laws(table, i);
    }
}

wattif_status sweep_results_report(struct store *store, const struct sweep_results_request *request,
                                   json_t *object, wattif_error *err)
{
    struct sweep_table table = {.metric = request->metric};
    for (size_t i = 0; i < request->parameter_count; i++) {
        sweep_table_add_axis(&table, request->parameters[i], false);
    }
    if (request->is_by_host) {
        sweep_table_add_axis(&table, "host", true);
    }
    wattif_status status = read_runs(store, request->campaign, &table, err);
    if (status == WATTIF_OK &&
        (!sweep_table_finish(&table) || (object && !sweep_table_to_json(&table, object)))) {
        status = error_no_memory(err);
    }
    if (status == WATTIF_OK && !object) {
        print_text(&table);
    }
    sweep_table_clear(&table);
    return status;
}
