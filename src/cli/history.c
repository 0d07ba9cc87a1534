// SPDX-License-Identifier: BSD-3-Clause
// wattif history: shows a name over time, and marks where it changed.
#include "analyse/history.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/units.h"
#include "base/words.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/selection.h"
#include "cli/stored_runs.h"

enum { FILTER, METRIC = FILTER + FILTER_FLAG_COUNT, BY, LAST, JSON };
enum { LISTED_RUNS = 30, MOST_RUNS = 100000, BAR_WIDTH = 30 };

static const struct flag flags[] = {
    FILTER_FLAGS(FILTER),
    [METRIC] = {"metric", "NAME", "What to follow (default wall_seconds)"},
    [BY] = {"by", "host|KEY", "One series for each host, or each value of a parameter or tag"},
    [LAST] = {"last", "N", "Look at the newest N runs (default 3000)"},
    [JSON] = {"json", NULL, "Print the series as JSON"},
};

static void take_row(void *history, const struct metric_row *row)
{
    struct past_run run = {.started_seconds = row->started_seconds, .source = row->source};
    snprintf(run.id, sizeof run.id, "%s", row->id);
    history_add(history, row->group, row->covers, run, row->number);
}

static json_t *series_as_json(const struct past_series *series)
{
    json_t *list = json_array();
    for (size_t i = 0; i < series->runs.count; i++) {
        const struct past_run *run = &series->runs.items[i];
        json_array_append_new(list,
                              json_pack("{s:s, s:f, s:f, s:s}", "id", run->id, "started_seconds",
                                        run->started_seconds, "value", series->numbers.items[i],
                                        "source", source_names[run->source]));
    }
    json_t *steps = json_array();
    for (size_t i = 0; i < series->changes.count; i++) {
        struct change change = series->changes.items[i];
        const struct past_run *run = &series->runs.items[change.index];
        json_array_append_new(steps, json_pack("{s:s, s:I, s:f, s:f, s:f, s:o}", "id", run->id,
                                               "index", (json_int_t)change.index, "started_seconds",
                                               run->started_seconds, "before", change.before,
                                               "after", change.after, "ratio",
                                               json_number_or_null(change.after / change.before)));
    }
    return json_pack("{s:o, s:o, s:o, s:o}", "group", json_text(series->group), "covers",
                     json_text(series->covers), "runs", list, "changes", steps);
}

static wattif_status print_json(const struct history *history, const char *metric,
                                wattif_error *err)
{
    json_t *series = json_array();
    for (size_t i = 0; i < history->series.count; i++) {
        json_array_append_new(series, series_as_json(&history->series.items[i]));
    }
    return json_print(
        json_pack("{s:o, s:o, s:[]}", "metric", json_text(metric), "series", series, "alerts"),
        err);
}

static struct label name_of(const struct past_series *series)
{
    struct label name = label_format("%s", series->group);
    if (*series->covers || series->is_predicted) {
        label_append(&name, "%s(%s)", *name.text ? " " : "",
                     series->is_predicted ? "predicted" : series->covers);
    }
    return *name.text ? name : label_format("-");
}

static struct label size_of(struct change change)
{
    return change.before > 0 ? label_format("%+.1f%%", 100 * (change.after / change.before - 1))
                             : label_format(change.after > change.before ? "up" : "down");
}

static void list_runs(const struct past_series *series, const char *metric)
{
    size_t first = series->runs.count - MIN(series->runs.count, LISTED_RUNS);
    double largest = 0;
    for (size_t i = first; i < series->runs.count; i++) {
        largest = fmax(largest, series->numbers.items[i]);
    }
    struct table table = {0};
    table_column(&table, 'l', "id");
    table_column(&table, 'l', "started");
    table_column(&table, 'r', metric);
    table_column(&table, 'l', "");
    for (size_t i = first; i < series->runs.count; i++) {
        const struct past_run *run = &series->runs.items[i];
        double number = series->numbers.items[i];
        struct label bar = {0};
        memset(bar.text, '#', number > 0 ? (size_t)ceil(BAR_WIDTH * number / largest) : 0);
        for (size_t c = 0; c < series->changes.count; c++) {
            if (series->changes.items[c].index == i) {
                label_append(&bar, "  <- changed, %s", size_of(series->changes.items[c]).text);
            }
        }
        table_cell(&table, "%s", run->id);
        table_cell(&table, "%s", format_date(run->started_seconds).text);
        table_cell(&table, "%s%s", run->source == SOURCE_ESTIMATED ? "~" : "",
                   format_metric(metric, number).text);
        table_cell(&table, "%s", bar.text);
    }
    table_print(&table);
}

static void list_groups(const struct history *history, const char *by, const char *metric)
{
    struct table table = {0};
    table_column(&table, 'l', by ? by : "series");
    table_column(&table, 'r', "runs");
    table_column(&table, 'l', "newest");
    table_column(&table, 'r', metric);
    table_column(&table, 'r', "changes");
    for (size_t i = 0; i < history->series.count; i++) {
        const struct past_series *series = &history->series.items[i];
        size_t newest = series->runs.count - 1;
        table_cell(&table, "%s", name_of(series).text);
        table_cell(&table, "%s", format_count(series->runs.count).text);
        table_cell(&table, "%s", format_date(series->runs.items[newest].started_seconds).text);
        table_cell(&table, "%s", format_metric(metric, series->numbers.items[newest]).text);
        table_cell(&table, "%zu", series->changes.count);
    }
    table_print(&table);
}

static void print_text(const struct history *history, const char *by, const char *metric)
{
    if (history->series.count == 1) {
        list_runs(&history->series.items[0], metric);
    } else {
        list_groups(history, by, metric);
    }
    putchar('\n');
    size_t run_count = 0;
    size_t change_count = 0;
    for (size_t i = 0; i < history->series.count; i++) {
        const struct past_series *series = &history->series.items[i];
        run_count += series->runs.count;
        change_count += series->changes.count;
        for (size_t c = 0; c < series->changes.count; c++) {
            struct change change = series->changes.items[c];
            const struct past_run *run = &series->runs.items[change.index];
            printf("%s changed from %s to %s (%s) at run %s, %s\n",
                   printable(history->series.count > 1 ? name_of(series).text : metric, 60).text,
                   format_metric(metric, change.before).text,
                   format_metric(metric, change.after).text, size_of(change).text, run->id,
                   format_date(run->started_seconds).text);
        }
    }
    if (change_count == 0) {
        printf("No change stands out from the noise in %s run%s.\n", format_count(run_count).text,
               plural(run_count));
    }
}

static wattif_status explain_emptiness(struct store *store, const char *name, const char *metric,
                                       wattif_error *err)
{
    runs list = {0};
    wattif_status status = stored_runs_load(store, name, DETAIL_SUMMARY, &list, err);
    if (status == WATTIF_OK) {
        const struct run *newest = &list.items[list.count - 1];
        const struct value *value = run_find(newest, WHOLE_RUN, metric);
        struct suggestion suggestion = {.word = metric};
        for (size_t i = 0; !value && i < newest->values.count; i++) {
            suggestion_offer(&suggestion, newest->values.items[i].name);
        }
        status = error_set(err, WATTIF_EINPUT, "no run named '%s' matches, ended well and has %s",
                           name, metric);
        if (suggestion.best) {
            error_append(err, "; did you mean %s?", suggestion.best);
        } else if (value && value->source == SOURCE_UNAVAILABLE) {
            error_append(err, ": %s", value->note);
        }
    }
    runs_clear(&list);
    return status;
}

static wattif_status read_history(const struct arguments *arguments, const char *metric,
                                  struct history *history, wattif_error *err)
{
    const char *last = arguments_value(arguments, LAST);
    uint64_t newest = 0;
    struct selection selection = {0};
    wattif_status status =
        word_as_count(last ? last : "3000", "--last", 1, MOST_RUNS, &newest, err);
    if (status == WATTIF_OK) {
        status = selection_open(arguments, FILTER, &selection, err);
    }
    selection.filter.names = (const char *const *)arguments->words;
    selection.filter.name_count = 1;
    selection.filter.newest = newest;
    if (status == WATTIF_OK) {
        status = store_metric(selection.store, &selection.filter, metric,
                              arguments_value(arguments, BY), take_row, history, err);
    }
    if (status == WATTIF_OK && !history_finish(history)) {
        status = error_no_memory(err);
    }
    if (status == WATTIF_OK && history->series.count == 0) {
        status = explain_emptiness(selection.store, arguments->words[0], metric, err);
    }
    selection_close(&selection);
    return status;
}

static int run(const struct arguments *arguments)
{
    if (arguments->word_count != 1) {
        say("history needs one name, as in: %s", history_command.example);
        return EXIT_USAGE;
    }
    const char *metric = arguments_value(arguments, METRIC);
    metric = metric ? metric : "wall_seconds";
    struct history history = {0};
    wattif_error err;
    wattif_status status = read_history(arguments, metric, &history, &err);
    if (status == WATTIF_OK && arguments_value(arguments, JSON)) {
        status = print_json(&history, metric, &err);
    } else if (status == WATTIF_OK) {
        print_text(&history, arguments_value(arguments, BY), metric);
    }
    history_clear(&history);
    return conclude(status, &err);
}

const struct command history_command = {
    .name = "history",
    .summary = "Show a name's runs over time, and where they changed",
    .usage = "NAME [OPTION...]",
    .example = "wattif history melt --metric energy_joules --by host --since 30d",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
