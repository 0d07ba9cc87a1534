// SPDX-License-Identifier: BSD-3-Clause
// wattif history: shows a name over time, marks where it changed, and checks its health.
#include "analyse/history.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analyse/metrics.h"
#include "base/units.h"
#include "base/words.h"
#include "campaign/stored_runs.h"
#include "cli/commands.h"
#include "cli/figures.h"
#include "cli/output.h"
#include "cli/runs/history_check.h"
#include "cli/selection.h"

enum { FILTER, METRIC = FILTER + FILTER_FLAG_COUNT, BY, LAST, CHECK, OVERDUE, JSON };
enum { LISTED_RUNS = 30, MOST_RUNS = 100000, BAR_WIDTH = 30 };
enum { ROUNDS_TO_CHECK = 10, EXIT_ALERT = 3 };

static const struct flag flags[] = {
    FILTER_FLAGS(FILTER),
    [METRIC] = {"metric", "METRIC", "What to follow (default wall_seconds, or benchmark_seconds)"},
    [BY] = {"by", "host|KEY", "One series for each host, or each value of a parameter or tag"},
    [LAST] = {"last", "N", "Only the newest N runs (default 3000)"},
    [CHECK] = {"check", NULL,
               "Name the slow and the missing hosts, and exit with 3 if there are any"},
    [OVERDUE] = {"overdue", NULL, "With --check, also alert if the next round is late"},
    [JSON] = JSON_FLAG,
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

static json_t *history_as_json(const struct history *history, const char *metric)
{
    json_t *series = json_array();
    for (size_t i = 0; i < history->series.count; i++) {
        json_array_append_new(series, series_as_json(&history->series.items[i]));
    }
    return json_pack("{s:o, s:o, s:[]}", "metric", json_text(metric), "series", series, "alerts");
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

// That of the newest run that ended well.
static wattif_status choose_metric(struct history_query *query, wattif_error *err)
{
    run_ids ids = {0};
    wattif_status status = store_find(query->store, &query->filter, &ids, err);
    for (size_t i = ids.count; status == WATTIF_OK && !query->metric && i-- > 0;) {
        struct run run = {0};
        status = store_load(query->store, ids.items[i].text, DETAIL_SUMMARY, &run, err);
        query->metric = run.status == RUN_OK ? metric_default(&run) : NULL;
        run_clear(&run);
    }
    query->metric = query->metric ? query->metric : "wall_seconds";
    free(ids.items);
    return status;
}

static wattif_status read_history(const struct history_query *query, struct history *history,
                                  wattif_error *err)
{
    wattif_status status = store_metric(query->store, &query->filter, query->metric, query->by,
                                        take_row, history, err);
    return status == WATTIF_OK && !history_finish(history) ? error_no_memory(err) : status;
}

static wattif_status show(const struct history_query *query, bool as_json, wattif_error *err)
{
    struct history history = {0};
    wattif_status status = read_history(query, &history, err);
    if (status == WATTIF_OK && history.series.count == 0) {
        status = explain_emptiness(query->store, query->filter.names[0], query->metric, err);
    } else if (status == WATTIF_OK && as_json) {
        status = json_print(history_as_json(&history, query->metric), err);
    } else if (status == WATTIF_OK) {
        print_text(&history, query->by, query->metric);
    }
    history_clear(&history);
    return status;
}

// A large fleet fills the usual number of runs in a few rounds, so then it reads more.
static wattif_status read_rounds(struct history_query *query, bool may_read_more,
                                 struct rounds *rounds, wattif_error *err)
{
    wattif_status status = history_results_read(query, rounds, err);
    if (status == WATTIF_OK && may_read_more && rounds->results.count >= query->filter.newest &&
        rounds->count < ROUNDS_TO_CHECK) {
        query->filter.newest =
            MIN(query->filter.newest * (ROUNDS_TO_CHECK / rounds->count + 1), MOST_RUNS);
        rounds_clear(rounds);
        return read_rounds(query, query->filter.newest < MOST_RUNS, rounds, err);
    }
    return status;
}

static wattif_status check(struct history_query *query, const struct arguments *arguments,
                           size_t *finding_count, wattif_error *err)
{
    query->by = query->by ? query->by : "host";
    struct rounds rounds = {0};
    struct history history = {0};
    json_t *object = NULL;
    wattif_status status = read_rounds(query, !arguments_value(arguments, LAST), &rounds, err);
    bool has_value = false;
    for (size_t i = 0; i < rounds.results.count; i++) {
        has_value |= !isnan(rounds.results.items[i].number);
    }
    // Old failures must not hide a misspelt metric.
    if (status == WATTIF_OK && !has_value &&
        (rounds.count == 0 || arguments_value(arguments, METRIC))) {
        status = explain_emptiness(query->store, query->filter.names[0], query->metric, err);
    }
    if (status == WATTIF_OK && arguments_value(arguments, JSON)) {
        status = read_history(query, &history, err);
        object = history_as_json(&history, query->metric);
        status = object ? status : error_no_memory(err);
    }
    if (status == WATTIF_OK) {
        status = history_check_report(query, &rounds, arguments_value(arguments, OVERDUE), object,
                                      finding_count, err);
    }
    if (status == WATTIF_OK && object) {
        status = json_print(json_incref(object), err);
    }
    json_decref(object);
    history_clear(&history);
    rounds_clear(&rounds);
    return status;
}

static int run(const struct arguments *arguments)
{
    if (arguments->word_count != 1) {
        say("history needs one name, as in: %s", history_command.example);
        return EXIT_USAGE;
    }
    if (arguments_value(arguments, OVERDUE) && !arguments_value(arguments, CHECK)) {
        say("--overdue needs --check; add that");
        return EXIT_USAGE;
    }
    const char *last = arguments_value(arguments, LAST);
    uint64_t newest = HISTORY_USUAL_RUNS;
    struct selection selection = {0};
    wattif_error err;
    wattif_status status =
        last ? word_as_count(last, "--last", 1, MOST_RUNS, &newest, &err) : WATTIF_OK;
    if (status == WATTIF_OK) {
        status = selection_open(arguments, FILTER, &selection, &err);
    }
    const char *name = NULL;
    if (status == WATTIF_OK) {
        status =
            selection_name(selection.store, arguments->words[0], &selection.texts, &name, &err);
    }
    struct history_query query = {selection.store, selection.filter,
                                  arguments_value(arguments, METRIC),
                                  arguments_value(arguments, BY)};
    query.filter.names = &name;
    query.filter.name_count = 1;
    query.filter.newest = newest;
    if (status == WATTIF_OK && !query.metric) {
        status = choose_metric(&query, &err);
    }
    size_t finding_count = 0;
    if (status == WATTIF_OK) {
        status = arguments_value(arguments, CHECK)
                     ? check(&query, arguments, &finding_count, &err)
                     : show(&query, arguments_value(arguments, JSON), &err);
    }
    selection_close(&selection);
    return status == WATTIF_OK && finding_count > 0 ? EXIT_ALERT : conclude(status, &err);
}

const struct command history_command = {
    .name = "history",
    .summary = "Show a name's runs over time, and where they changed",
    .usage = "NAME|RUN [OPTION...]",
    .example = "wattif history melt --metric cpu_seconds --by host --since 30d",
    .more_examples = "wattif history melt --check",
    .details = "An id or 'last' stands for that run's name. Only runs that ended well count.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
