// SPDX-License-Identifier: BSD-3-Clause
// A benchmark's rates, its figures, and what each rank and host spent.
#include "cli/measure/bench_report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/figures.h"
#include "cli/measure/summary.h"
#include "cli/output.h"

enum { MOST_RANK_COLUMNS = 24 };

static void print_results(const struct run *run, FILE *out)
{
    static const char *const lines[][2] = {
        {"Rate", METRIC_FLOPS},       {"Rate", METRIC_KEYS},
        {"Latency", METRIC_LATENCY},  {"Bandwidth", METRIC_BANDWIDTH},
        {"Links", "tested_links"},    {"Slow links", "slow_links"},
        {"Timed part", METRIC_TIMED}, {"Whole run", "wall_seconds"},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        double number = run_number(run, WHOLE_RUN, lines[i][1]);
        if (!isnan(number)) {
            write_line(out, "  %-10s %s", lines[i][0], format_metric(lines[i][1], number).text);
        }
    }
    summary_print_energy(run, out);
}

static bool is_timed(struct scope scope)
{
    return scope.kind == PART_REGION && strcmp(scope.part, TIMED_REGION) == 0;
}

static int by_rank(const void *a, const void *b)
{
    return ((const struct scope *)a)->rank - ((const struct scope *)b)->rank;
}

// Time and rate, then the counts that any rank has.
static size_t choose_columns(const struct benchmark *benchmark, const struct run *run,
                             const char *columns[MOST_RANK_COLUMNS], struct table *table)
{
    size_t count = 0;
    table_column(table, 'r', "time");
    columns[count++] = "wall_seconds";
    if (benchmark->rank_rate) {
        table_column(table, 'r', "rate");
        columns[count++] = benchmark->rank_rate;
    }
    for (size_t i = 0; i < run->values.count && count < MOST_RANK_COLUMNS; i++) {
        const struct value *value = &run->values.items[i];
        bool is_new = is_timed(value->scope) && value->source != SOURCE_UNAVAILABLE;
        for (size_t c = 0; is_new && c < count; c++) {
            is_new = strcmp(columns[c], value->name) != 0;
        }
        if (is_new) {
            table_column(table, 'r', value->name);
            columns[count++] = value->name;
        }
    }
    return count;
}

static void add_energy(struct table *table, const struct run *run, const struct scope *ranks,
                       size_t count, const char *host)
{
    size_t sharers = 0;
    for (size_t i = 0; i < count; i++) {
        sharers += ranks[i].host == host;
    }
    const struct value *energy = run_find(run, scope_of_host(host), "energy_joules");
    summary_add_cell(table, energy);
    summary_add_cell(table, energy && energy->source != SOURCE_UNAVAILABLE
                                ? &(struct value){.name = energy->name,
                                                  .number = energy->number / (double)sharers,
                                                  .source = SOURCE_ESTIMATED}
                                : NULL);
}

static void print_ranks(const struct benchmark *benchmark, const struct run *run, FILE *out)
{
    ARRAY(struct scope) ranks = {0};
    for (size_t i = 0; i < run->values.count; i++) {
        const struct value *value = &run->values.items[i];
        if (is_timed(value->scope) && value->scope.rank != SCOPE_ALL &&
            strcmp(value->name, "wall_seconds") == 0 && !ARRAY_PUSH(ranks, value->scope)) {
            break;
        }
    }
    if (ranks.count == 0) {
        return;
    }
    qsort(ranks.items, ranks.count, sizeof *ranks.items, by_rank);
    struct table table = {.indent = 2};
    table_column(&table, 'r', "rank");
    table_column(&table, 'l', "host");
    const char *columns[MOST_RANK_COLUMNS];
    size_t column_count = choose_columns(benchmark, run, columns, &table);
    bool has_energy = !isnan(run_number(run, WHOLE_RUN, "energy_joules"));
    if (has_energy) {
        table_column(&table, 'r', "host's energy");
        table_column(&table, 'r', "equal share");
    }
    for (const struct scope *rank = ranks.items; rank < ranks.items + ranks.count; rank++) {
        table_cell(&table, "%d", rank->rank);
        table_cell(&table, "%s", rank->host);
        for (size_t c = 0; c < column_count; c++) {
            summary_add_cell(&table, run_find(run, *rank, columns[c]));
        }
        if (has_energy) {
            add_energy(&table, run, ranks.items, ranks.count, rank->host);
        }
    }
    fputc('\n', out);
    table_write(&table, out);
    if (has_energy) {
        fputs(
            "  Energy covers the whole run, with start-up and checking; the rest, the timed part.\n"
            "  ~ marks an estimate: a host's meters cannot tell its ranks apart.\n",
            out);
    }
    free(ranks.items);
}

// Those with the same reason share a line.
static void print_missing_counts(const struct run *run, FILE *out)
{
    const char *reason = NULL;
    for (size_t i = 0; i < run->values.count; i++) {
        const struct value *value = &run->values.items[i];
        if (is_timed(value->scope) && value->scope.rank == SCOPE_ALL &&
            value->source == SOURCE_UNAVAILABLE) {
            if (reason && reason != value->note) {
                write_line(out, " unavailable: %s", reason);
            }
            fprintf(out, "%s%s", reason == value->note ? ", " : "  ",
                    printable(value->name, 60).text);
            reason = value->note;
        }
    }
    if (reason) {
        write_line(out, " unavailable: %s", reason);
    }
}

void bench_report_print(const struct benchmark *benchmark, const struct run *run, FILE *out)
{
    double verified = run_number(run, WHOLE_RUN, METRIC_VERIFIED);
    const char *size = pairs_find(&run->parameters, "size");
    const char *ranks = pairs_find(&run->parameters, "ranks");
    write_line(out, "bench %s, %s: size %s on %s rank%s, %s", run->id,
               printable(run->name, 60).text, size ? size : "unknown", ranks,
               strcmp(ranks, "1") == 0 ? "" : "s",
               isnan(verified) ? "not finished"
               : verified > 0  ? "verified"
                               : "WRONG RESULT");
    print_results(run, out);
    if (benchmark->row_means) {
        summary_print_figures(run, benchmark->row_means, out);
    }
    print_ranks(benchmark, run, out);
    print_missing_counts(run, out);
    for (size_t i = 0; i < run->notes.lines.count; i++) {
        write_line(out, "  warning: %s", run->notes.lines.items[i]);
    }
}
