// SPDX-License-Identifier: BSD-3-Clause
// wattif export: stored runs for other tools.
#include "store/export.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/commands.h"
#include "cli/selection.h"

enum {
    FLAG_FILTER,
    FLAG_FORMAT = FLAG_FILTER + FILTER_FLAG_COUNT,
    FLAG_OUTPUT,
    FLAG_DETAILS,
    FLAG_JSON
};

static const struct flag flags[] = {
    FILTER_FLAGS(FLAG_FILTER),
    [FLAG_FORMAT] = {"format", "csv|json|extrap|store",
                     "What to write (default by the suffix of --output)"},
    [FLAG_OUTPUT] = {"output", "FILE", "Write this file, not standard output"},
    [FLAG_DETAILS] = {"details", NULL, "CSV: a row for each value of each rank, region and so on"},
    [FLAG_JSON] = {"json", NULL, "Print the result as JSON, as --format json does"},
};

static wattif_status export_runs(const struct arguments *arguments, struct selection *selection,
                                 run_ids *ids, wattif_error *err)
{
    const char *path = arguments_value(arguments, FLAG_OUTPUT);
    const char *name = arguments_value(arguments, FLAG_FORMAT);
    if (arguments_value(arguments, FLAG_JSON)) {
        if (name && strcasecmp(name, json_format.name) != 0) {
            return error_set(err, WATTIF_EINPUT, "give --format or --json, not both");
        }
        name = json_format.name;
    }
    const struct export_format *format = NULL;
    wattif_status status = export_format_find(name, path, &format, err);
    if (status == WATTIF_OK) {
        status = selection_open(arguments, FLAG_FILTER, selection, err);
    }
    if (status == WATTIF_OK) {
        status = selection_find(selection, arguments, ids, err);
    }
    if (status != WATTIF_OK) {
        return status;
    }
    struct export_job job = {.store = selection->store,
                             .ids = ids,
                             .has_details = arguments_value(arguments, FLAG_DETAILS)};
    status = selection_write(format, &job, path, err);
    if (status == WATTIF_OK && ids->count == 0) {
        notes_add(&job.notes, "no run matches, so the export is empty");
    }
    say_warnings(&job.notes);
    notes_clear(&job.notes);
    return status;
}

static int run(const struct arguments *arguments)
{
    struct selection selection = {0};
    run_ids ids = {0};
    wattif_error err;
    wattif_status status = export_runs(arguments, &selection, &ids, &err);
    free(ids.items);
    selection_close(&selection);
    return conclude(status, &err);
}

const struct command export_command = {
    .name = "export",
    .summary = "Write stored runs as CSV, JSON, Extra-P's input or a portable store",
    .usage = "[NAME|RUN...] [OPTION...]",
    .example = "wattif export melt --since 7d --format csv --output melt.csv",
    .more_examples = "wattif export last --json",
    .details = MEANING_OF_RUNS
    "\n\n"
    "The format extrap is JSON Lines, and store is SQLite, for 'wattif import'.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
