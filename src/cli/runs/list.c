// SPDX-License-Identifier: BSD-3-Clause
// wattif list: the runs in the store.
#include <math.h>
#include <string.h>

#include "base/words.h"
#include "cli/commands.h"
#include "cli/figures.h"
#include "cli/output.h"
#include "cli/selection.h"
#include "store/export.h"
#include "store/run_json.h"

enum { FLAG_FILTER, FLAG_LAST = FLAG_FILTER + FILTER_FLAG_COUNT, FLAG_ALL, FLAG_JSON };
enum { PAGE_RUNS = 20, WIDEST_CELL = 40 };

static const struct flag flags[] = {
    FILTER_FLAGS(FLAG_FILTER),
    [FLAG_LAST] = {"last", "N", "Only the newest N runs (default 20 in the table, all in JSON)"},
    [FLAG_ALL] = {"all", NULL, "Put all the runs in the table"},
    [FLAG_JSON] = {"json", NULL, "Print the result as JSON, with all that the runs hold"},
};

struct page {
    struct table table;
    bool has_guesses;
};

static void add_metric(struct page *page, const struct run *run, const char *name)
{
    const struct value *value = run_find(run, WHOLE_RUN, name);
    bool is_guess =
        value && (value->source == SOURCE_ESTIMATED || value->source == SOURCE_PREDICTED);
    page->has_guesses |= is_guess;
    table_cell(&page->table, "%s%s", is_guess ? "~" : "",
               format_metric(name, value ? value->number : NAN).text);
}

static void append_pairs(struct label *label, const pairs *list)
{
    for (size_t i = 0; i < list->count; i++) {
        label_append(label, "%s%s=%s", *label->text ? " " : "", list->items[i].key,
                     list->items[i].text);
    }
}

static wattif_status add_row(void *context, const struct run *run, wattif_error *err)
{
    struct page *page = context;
    char *command = run_command_line(run);
    if (!command) {
        return error_no_memory(err);
    }
    table_cell(&page->table, "%s", run->id);
    table_cell(&page->table, "%s", format_date(run->started_seconds).text);
    table_cell(&page->table, "%s", printable(run->name, WIDEST_CELL).text);
    table_cell(&page->table, run->status == RUN_FAILED ? "%s (%d)" : "%s",
               run_status_names[run->status], run->exit_status);
    bool is_predicted = run_find(run, WHOLE_RUN, "predicted_seconds");
    add_metric(page, run, is_predicted ? "predicted_seconds" : "wall_seconds");
    add_metric(page, run, "energy_joules");
    struct label labels = {0};
    append_pairs(&labels, &run->parameters);
    append_pairs(&labels, &run->tags);
    table_cell(&page->table, "%s", *labels.text ? printable(labels.text, WIDEST_CELL).text : "-");
    table_cell(&page->table, "%s", printable(command, WIDEST_CELL).text);
    free(command);
    return WATTIF_OK;
}

static wattif_status print_table(struct export_job *job, wattif_error *err)
{
    static const char *const headings[] = {"id",   "started", "name",   "status",
                                           "time", "energy",  "labels", "command"};
    struct page page = {0};
    table_columns(&page.table, "llllrrll", headings);
    wattif_status status = export_each(job, DETAIL_SUMMARY, add_row, &page, err);
    if (status == WATTIF_OK) {
        table_print(&page.table);
        fputs(page.has_guesses ? "~ estimated or predicted\n" : "", stdout);
    }
    table_clear(&page.table);
    return status;
}

static wattif_status tell_of_others(struct store *store, size_t shown, bool has_more,
                                    wattif_error *err)
{
    fflush(stdout);
    if (has_more) {
        say("these are the newest %zu; --last N or --all shows more", shown);
    }
    if (shown > 0) {
        return WATTIF_OK;
    }
    run_ids ids = {0};
    wattif_status status = store_find(store, &(struct run_filter){.newest = 1}, &ids, err);
    free(ids.items);
    if (status == WATTIF_OK && ids.count == 0) {
        say("no runs yet in %s; make one with 'wattif run -- COMMAND'", store_path().text);
    } else if (status == WATTIF_OK) {
        say("no run matches");
    }
    return status;
}

static wattif_status list(const struct arguments *arguments, struct selection *selection,
                          run_ids *ids, wattif_error *err)
{
    bool is_json = arguments_value(arguments, FLAG_JSON);
    const char *word = arguments_value(arguments, FLAG_LAST);
    uint64_t newest = is_json || arguments_value(arguments, FLAG_ALL) ? 0 : PAGE_RUNS;
    wattif_status status =
        word ? word_as_count(word, "--last", 1, UINT32_MAX, &newest, err) : WATTIF_OK;
    if (status == WATTIF_OK) {
        status = selection_open(arguments, FLAG_FILTER, selection, err);
    }
    if (status == WATTIF_OK) {
        // One run more, since counting all the matches would take longer than the page.
        selection->filter.newest = newest ? newest + 1 : 0;
        status = selection_find(selection, arguments, ids, err);
    }
    bool has_more = newest > 0 && ids->count > newest;
    if (has_more) {
        memmove(ids->items, ids->items + 1, --ids->count * sizeof *ids->items);
    }
    struct export_job job = {.store = selection->store, .ids = ids, .file = stdout};
    if (status == WATTIF_OK && is_json) {
        return json_format.write(&job, err);
    }
    if (status == WATTIF_OK && ids->count > 0) {
        status = print_table(&job, err);
    }
    return status == WATTIF_OK ? tell_of_others(selection->store, ids->count, has_more, err)
                               : status;
}

static int run(const struct arguments *arguments)
{
    struct selection selection = {0};
    run_ids ids = {0};
    wattif_error err;
    wattif_status status = list(arguments, &selection, &ids, &err);
    free(ids.items);
    selection_close(&selection);
    return conclude(status, &err);
}

const struct command list_command = {
    .name = "list",
    .summary = "List the stored runs",
    .usage = "[NAME|RUN...] [OPTION...]",
    .example = "wattif list melt --where ranks=4 --since 7d",
    .details = MEANING_OF_RUNS,
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
