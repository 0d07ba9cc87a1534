// SPDX-License-Identifier: BSD-3-Clause
// wattif compare: tells how two runs differ, and how sure that is.
#include <math.h>
#include <stdio.h>

#include "analyse/comparison.h"
#include "campaign/stored_runs.h"
#include "cli/commands.h"
#include "cli/figures.h"
#include "cli/output.h"
#include "cli/selection.h"

enum { JSON };

static const struct flag flags[] = {[JSON] = JSON_FLAG};

static json_t *side_as_json(const runs *list)
{
    const struct run *run = &list->items[list->count - 1];
    return json_pack("{s:s, s:o, s:I}", "id", run->id, "name", json_text(run->name), "runs",
                     (json_int_t)list->count);
}

static wattif_status print_json(const runs sides[2], const struct comparison *comparison,
                                wattif_error *err)
{
    json_t *metrics = json_object();
    for (size_t i = 0; i < comparison->metrics.count; i++) {
        const struct difference *metric = &comparison->metrics.items[i];
        json_object_set_new(metrics, metric->name,
                            json_pack("{s:o, s:o, s:o, s:s, s:f, s:f, s:s}", "ratio",
                                      json_number_or_null(metric->ratio.middle), "low",
                                      json_number_or_null(metric->ratio.low), "high",
                                      json_number_or_null(metric->ratio.high), "verdict",
                                      verdict_names[metric->verdict], "first", metric->medians[0],
                                      "second", metric->medians[1], "source",
                                      source_names[metric->source]));
    }
    return json_print(json_pack("{s:o, s:o, s:o, s:o}", "first", side_as_json(&sides[0]), "second",
                                side_as_json(&sides[1]), "metrics", metrics, "warnings",
                                json_notes(&comparison->notes)),
                      err);
}

static void add_row(struct table *table, const struct difference *metric)
{
    struct interval ratio = metric->ratio;
    table_cell(table, "%s", metric->name);
    table_cell(table, "%s", format_metric(metric->name, metric->medians[0]).text);
    table_cell(table, "%s", format_metric(metric->name, metric->medians[1]).text);
    table_cell(table, isnan(ratio.middle) ? "-" : "%.3f", ratio.middle);
    table_cell(table, isnan(ratio.low) ? "-" : "%.3f to %.3f", ratio.low, ratio.high);
    struct label verdict = label_format("%s%s%s", verdict_names[metric->verdict],
                                        *metric->why_unclear ? ": " : "", metric->why_unclear);
    if (metric->source != SOURCE_MEASURED) {
        label_append(&verdict, " (%s)", source_names[metric->source]);
    }
    table_cell(table, "%s", verdict.text);
}

static void print_text(const runs sides[2], const struct comparison *comparison)
{
    for (int i = 0; i < 2; i++) {
        const struct run *run = &sides[i].items[sides[i].count - 1];
        printf("%-7s %s, %s, %s: %zu run%s\n", i ? "Second" : "First", run->id,
               printable(run->name, 60).text, format_date(run->started_seconds).text,
               sides[i].count, plural(sides[i].count));
    }
    putchar('\n');
    static const char *const headings[] = {"metric", "first",        "second",
                                           "ratio",  "95% interval", "the second is"};
    struct table table = {0};
    table_columns(&table, "lrrrrl", headings);
    bool lacks_repetitions = false;
    for (size_t i = 0; i < comparison->metrics.count; i++) {
        const struct interval *ratio = &comparison->metrics.items[i].ratio;
        lacks_repetitions |= !isnan(ratio->middle) && isnan(ratio->low);
        add_row(&table, &comparison->metrics.items[i]);
    }
    table_print(&table);
    if (lacks_repetitions) {
        puts("\nOne run cannot tell a difference from noise. Use 'wattif run --repeat 5', and "
             "compare by name.");
    }
}

static int run(const struct arguments *arguments)
{
    if (arguments->word_count != 2) {
        say("compare needs two runs, as in: %s", compare_command.example);
        return EXIT_USAGE;
    }
    struct store *store = NULL;
    runs sides[2] = {{0}, {0}};
    struct comparison comparison = {0};
    wattif_error err;
    wattif_status status = open_store(&store, &err);
    for (int i = 0; status == WATTIF_OK && i < 2; i++) {
        status = stored_runs_load(store, arguments->words[i], DETAIL_SUMMARY, &sides[i], &err);
    }
    store_close(store);
    if (status == WATTIF_OK && !compare_runs(&sides[0], &sides[1], &comparison)) {
        status = error_no_memory(&err);
    }
    say_warnings(&comparison.notes);
    if (status == WATTIF_OK && arguments_value(arguments, JSON)) {
        status = print_json(sides, &comparison, &err);
    } else if (status == WATTIF_OK) {
        print_text(sides, &comparison);
    }
    comparison_clear(&comparison);
    runs_clear(&sides[0]);
    runs_clear(&sides[1]);
    return conclude(status, &err);
}

const struct command compare_command = {
    .name = "compare",
    .summary = "Compare two runs, and say which differences are clear",
    .usage = "RUN RUN [OPTION...]",
    .example = "wattif compare before after",
    .details = MEANING_OF_RUN " Each ratio is the second's geometric mean over the first's.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
