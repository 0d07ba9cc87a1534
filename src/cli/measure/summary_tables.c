// SPDX-License-Identifier: BSD-3-Clause
// Telling what the parts of a run cost.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "bench/catalogue.h"
#include "cli/figures.h"
#include "cli/measure/summary.h"
#include "cli/output.h"

enum { MOST_COLUMNS = 8, WIDEST_NAME = 60 };
enum row_kind { ROW_OF_PART, ROW_OF_RANK, ROW_OF_HOST };

struct listing {
    const char *heading;
    enum row_kind rows;
    enum part_kind kind;
    bool is_in_brief;
    bool is_closed;
    // The first columns, or with `is_closed` the only ones. Rows are sorted by the first.
    const char *columns[MOST_COLUMNS];
};

static const struct listing listings[] = {
    {"MPI call",
     ROW_OF_PART,
     PART_MPI,
     true,
     true,
     {"wall_seconds", "visits", "bytes_sent", "bytes_received"}},
    {"region", ROW_OF_PART, PART_REGION, true, false, {"wall_seconds", "self_seconds", "visits"}},
    {"GPU kernel", ROW_OF_PART, PART_KERNEL, true, false, {"wall_seconds", "visits"}},
    {"GPU copy", ROW_OF_PART, PART_COPY, true, false, {"wall_seconds", "visits"}},
    {"GPU wait", ROW_OF_PART, PART_WAIT, true, false, {"wall_seconds", "visits"}},
    {"decision", ROW_OF_PART, PART_DECISION, true, true, {"wall_seconds", "visits"}},
    {"trial", ROW_OF_PART, PART_TRIAL, true, true, {"energy_joules", "wall_seconds", "runs"}},
    {"job", ROW_OF_PART, PART_JOB, false, false, {"predicted_seconds"}},
    {"meter", ROW_OF_PART, PART_METER, false, false, {"energy_joules"}},
    {"rank",
     ROW_OF_RANK,
     PART_WHOLE,
     false,
     true,
     {"cpu_seconds", "mpi_seconds", ("wall_seconds" OUTSIDE_MPI), "mpi_bytes_sent", "max_rss_bytes",
      "instructions", "page-faults"}},
    {"host",
     ROW_OF_HOST,
     PART_WHOLE,
     false,
     true,
     {"cpu_seconds", "energy_joules", "max_rss_bytes"}},
};

struct row {
    struct scope scope;
    double weight;
};

struct layout {
    ARRAY(struct row) rows;
    const char *columns[MOST_COLUMNS];
    size_t column_count;
};

static bool is_in(const struct listing *listing, struct scope scope)
{
    enum row_kind rows = scope.rank != SCOPE_ALL ? ROW_OF_RANK
                         : *scope.host           ? ROW_OF_HOST
                                                 : ROW_OF_PART;
    return scope.kind == listing->kind && scope.thread == SCOPE_ALL && rows == listing->rows;
}

static void add_column(struct layout *layout, const char *name)
{
    for (size_t i = 0; i < layout->column_count; i++) {
        if (strcmp(layout->columns[i], name) == 0) {
            return;
        }
    }
    if (layout->column_count < MOST_COLUMNS) {
        layout->columns[layout->column_count++] = name;
    }
}

// With NULL, all that the rows have, but for their extremes.
static void add_columns(const struct run *run, const struct listing *listing, const char *name,
                        struct layout *layout)
{
    for (size_t i = 0; i < run->values.count; i++) {
        const struct value *value = &run->values.items[i];
        if (is_in(listing, value->scope) && value->source != SOURCE_UNAVAILABLE &&
            (name ? strcmp(value->name, name) == 0 : !text_starts_with(value->name, "max_"))) {
            add_column(layout, value->name);
        }
    }
}

static int by_weight(const void *a, const void *b)
{
    const struct row *x = a;
    const struct row *y = b;
    return x->weight != y->weight ? (x->weight < y->weight) - (x->weight > y->weight)
                                  : strcmp(x->scope.part, y->scope.part);
}

static void lay_out(const struct run *run, const struct listing *listing, struct layout *layout)
{
    for (size_t i = 0; i < run->values.count; i++) {
        const struct value *value = &run->values.items[i];
        if (is_in(listing, value->scope) && strcmp(value->name, listing->columns[0]) == 0) {
            double weight =
                listing->rows == ROW_OF_RANK ? -value->scope.rank : fmax(value->number, 0);
            if (!ARRAY_PUSH(layout->rows, (struct row){value->scope, weight})) {
                break;
            }
        }
    }
    if (layout->rows.count == 0) {
        return;
    }
    qsort(layout->rows.items, layout->rows.count, sizeof *layout->rows.items, by_weight);
    for (size_t i = 0; i < MOST_COLUMNS && listing->columns[i]; i++) {
        add_columns(run, listing, listing->columns[i], layout);
    }
    if (!listing->is_closed) {
        add_columns(run, listing, NULL, layout);
    }
}

// A deep call path keeps its end, and a kernel's long signature its start.
static void add_name(struct table *table, struct scope scope, enum summary_length length)
{
    size_t bytes = strlen(scope.part);
    if (scope.kind == PART_WHOLE && scope.rank != SCOPE_ALL) {
        table_cell(table, "%d on %s", scope.rank, scope.host);
    } else if (scope.kind == PART_WHOLE || scope.kind == PART_DECISION || bytes <= WIDEST_NAME ||
               length == SUMMARY_ALL) {
        table_cell(table, "%s", scope.kind == PART_WHOLE ? scope.host : scope.part);
    } else if (scope.kind == PART_REGION) {
        table_cell(table, "...%s", scope.part + bytes - (WIDEST_NAME - 3));
    } else {
        table_cell(table, "%.*s...", WIDEST_NAME - 3, scope.part);
    }
}

void summary_add_cell(struct table *table, const struct value *value)
{
    table_cell(table, "%s%s", value && value->source == SOURCE_ESTIMATED ? "~" : "",
               value ? format_metric(value->name, value->number).text : "-");
}

static void print_listing(const struct run *run, const struct listing *listing,
                          const struct layout *layout, enum summary_length length, FILE *out)
{
    size_t shown = MIN(layout->rows.count, length == SUMMARY_BRIEF   ? 5
                                           : length == SUMMARY_USUAL ? 20
                                                                     : SIZE_MAX);
    struct table table = {.indent = 2};
    table_column(&table, 'l', listing->heading);
    for (size_t c = 0; c < layout->column_count; c++) {
        table_column(&table, 'r', layout->columns[c]);
    }
    bool has_estimate = false;
    for (size_t r = 0; r < shown; r++) {
        add_name(&table, layout->rows.items[r].scope, length);
        for (size_t c = 0; c < layout->column_count; c++) {
            const struct value *value =
                run_find(run, layout->rows.items[r].scope, layout->columns[c]);
            has_estimate |= value && value->source == SOURCE_ESTIMATED;
            summary_add_cell(&table, value);
        }
    }
    fputc('\n', out);
    table_write(&table, out);
    if (shown < layout->rows.count) {
        fprintf(out, "  and %s more: wattif show --all %s\n",
                format_count(layout->rows.count - shown).text, run->id);
    }
    if (has_estimate) {
        fputs("  ~ marks an estimate\n", out);
    }
}

// The value that stands for a row of figures: its latency, or its bandwidth if it has no latency.
static bool starts_figures(const struct run *run, const struct value *value)
{
    struct scope scope = value->scope;
    return scope.kind == PART_REGION && scope.rank == SCOPE_ALL &&
           !run_find(run, scope, "wall_seconds") &&
           strcmp(value->name,
                  run_find(run, scope, METRIC_LATENCY) ? METRIC_LATENCY : METRIC_BANDWIDTH) == 0;
}

void summary_print_figures(const struct run *run, const char *heading, FILE *out)
{
    bool has_latency = run_find(run, WHOLE_RUN, METRIC_LATENCY);
    struct table table = {.indent = 2};
    table_column(&table, 'l', heading);
    if (has_latency) {
        table_column(&table, 'r', "time");
    }
    table_column(&table, 'r', "bandwidth");
    size_t headings = table.cells.count;
    for (size_t i = 0; i < run->values.count; i++) {
        const struct value *value = &run->values.items[i];
        if (starts_figures(run, value)) {
            table_cell(&table, "%s", value->scope.part);
            if (has_latency) {
                summary_add_cell(&table, run_find(run, value->scope, METRIC_LATENCY));
            }
            summary_add_cell(&table, run_find(run, value->scope, METRIC_BANDWIDTH));
        }
    }
    if (table.cells.count > headings) {
        fputc('\n', out);
        table_write(&table, out);
    }
    table_clear(&table);
}

// Hosts are mostly alike, so only the first is told of.
static void print_facts(const struct run *run, enum summary_length length, FILE *out)
{
    struct table table = {.indent = 2};
    table_columns(&table, "lll", NULL);
    const char *first_host = NULL;
    for (size_t i = 0; i < run->facts.count; i++) {
        const struct fact *fact = &run->facts.items[i];
        first_host = !first_host && *fact->host ? fact->host : first_host;
        if (length == SUMMARY_ALL ||
            (!text_starts_with(fact->key, "energy_") && !text_starts_with(fact->key, "trace_") &&
             (!*fact->host || fact->host == first_host))) {
            table_cell(&table, "%s", fact->host);
            table_cell(&table, "%s", fact->key);
            table_cell(&table, "%s",
                       text_ends_with(fact->key, "_bytes")
                           ? format_bytes(strtod(fact->text, NULL)).text
                           : fact->text);
        }
    }
    fputs(table.cells.count > 3 ? "\n" : "", out);
    table_write(&table, out);
}

// Whose it is: a host's, or a rank's or worker's on it.
static struct label describe_subject(struct scope scope)
{
    struct label subject = label_format("%s", scope.host);
    if (scope.rank != SCOPE_ALL) {
        label_append(&subject, ", rank %d", scope.rank);
    }
    if (scope.thread != SCOPE_ALL) {
        label_append(&subject, ", worker %d", scope.thread);
    }
    return subject;
}

static void print_decisions(const struct run *run, FILE *out)
{
    struct table table = {.indent = 2};
    table_column(&table, 'l', "host");
    table_column(&table, 'r', "from");
    table_column(&table, 'r', "for");
    table_column(&table, 'l', "decision");
    size_t headings = table.cells.count;
    for (size_t i = 0; i < run->spans.count; i++) {
        const struct span *span = &run->spans.items[i];
        if (span->scope.kind == PART_DECISION) {
            table_cell(&table, "%s", describe_subject(span->scope).text);
            table_cell(&table, "%.2f s", span->start_seconds);
            table_cell(&table, "%.2f s", span->end_seconds - span->start_seconds);
            table_cell(&table, "%s", span->scope.part);
        }
    }
    if (table.cells.count > headings) {
        fputc('\n', out);
        table_write(&table, out);
    }
    table_clear(&table);
}

void summary_print_tables(const struct run *run, enum summary_length length, FILE *out)
{
    for (const struct listing *listing = listings; listing < listings + COUNT_OF(listings);
         listing++) {
        struct layout layout = {0};
        if (listing->is_in_brief || length != SUMMARY_BRIEF) {
            lay_out(run, listing, &layout);
        }
        // One rank, host or job is the whole run.
        if (layout.column_count > 0 &&
            layout.rows.count > (listing->rows != ROW_OF_PART || listing->kind == PART_JOB)) {
            print_listing(run, listing, &layout, length, out);
        }
        free(layout.rows.items);
    }
    if (length == SUMMARY_ALL) {
        print_decisions(run, out);
    }
    if (length != SUMMARY_BRIEF) {
        summary_print_figures(run, "figure", out);
        print_facts(run, length, out);
    }
}
