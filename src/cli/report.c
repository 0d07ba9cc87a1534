// SPDX-License-Identifier: BSD-3-Clause
// wattif report: stored runs as one HTML page.
#include "report/report.h"

#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/selection.h"

enum { FLAG_FILTER, FLAG_OUTPUT = FLAG_FILTER + FILTER_FLAG_COUNT };

static const struct flag flags[] = {
    FILTER_FLAGS(FLAG_FILTER),
    [FLAG_OUTPUT] = {"output", "FILE", "Write this file, not report.html; - for standard output"},
};

static int compare_ids(const void *a, const void *b)
{
    return strcmp(a, b);
}

// A name means all its runs here, not only the newest.
static wattif_status add_meant(struct store *store, const char *word, run_ids *ids,
                               wattif_error *err)
{
    size_t before = ids->count;
    wattif_status status =
        store_find(store, &(struct run_filter){.names = &word, .name_count = 1}, ids, err);
    return status == WATTIF_OK && ids->count == before ? store_resolve(store, word, ids, err)
                                                       : status;
}

// The runs that pass the filter and, if there are words, that one of them means.
static wattif_status choose(const struct arguments *arguments, struct selection *selection,
                            run_ids *ids, wattif_error *err)
{
    run_ids meant = {0};
    wattif_status status = store_find(selection->store, &selection->filter, ids, err);
    for (size_t i = 0; status == WATTIF_OK && i < arguments->word_count; i++) {
        status = add_meant(selection->store, arguments->words[i], &meant, err);
    }
    if (status == WATTIF_OK && meant.count > 0) {
        qsort(meant.items, meant.count, sizeof *meant.items, compare_ids);
        size_t kept = 0;
        for (size_t i = 0; i < ids->count; i++) {
            if (bsearch(&ids->items[i], meant.items, meant.count, sizeof *meant.items,
                        compare_ids)) {
                ids->items[kept++] = ids->items[i];
            }
        }
        ids->count = kept;
    }
    free(meant.items);
    return status;
}

static wattif_status write_report(struct export_job *job, const char *path, wattif_error *err)
{
    bool is_to_path = strcmp(path, "-") != 0;
    wattif_status status =
        is_to_path ? export_to_path(&report_format, job, path, err) : report_format.write(job, err);
    if (status == WATTIF_OK && job->ids->count == 0) {
        notes_add(&job->notes, "no run matches; make one with 'wattif run -- COMMAND'");
    }
    say_warnings(&job->notes);
    notes_clear(&job->notes);
    if (status == WATTIF_OK && is_to_path) {
        say("wrote %s, with %s run%s; open it in a browser", printable(path, 120).text,
            format_count(job->ids->count).text, plural(job->ids->count));
    }
    return status;
}

static int run(const struct arguments *arguments)
{
    struct selection selection = {0};
    run_ids ids = {0};
    wattif_error err;
    wattif_status status = report_check(&err);
    if (status == WATTIF_OK) {
        status = selection_open(arguments, FLAG_FILTER, &selection, &err);
    }
    if (status == WATTIF_OK) {
        status = choose(arguments, &selection, &ids, &err);
    }
    if (status == WATTIF_OK) {
        const char *path = arguments_value(arguments, FLAG_OUTPUT);
        struct export_job job = {.store = selection.store, .ids = &ids, .file = stdout};
        status = write_report(&job, path ? path : "report.html", &err);
    }
    free(ids.items);
    selection_close(&selection);
    return conclude_printably(status, &err);
}

const struct command report_command = {
    .name = "report",
    .summary = "Write stored runs as one HTML page with charts",
    .usage = "[NAME|RUN...] [OPTION...]",
    .example = "wattif report melt --since 7d --output melt.html",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
