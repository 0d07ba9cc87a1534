// SPDX-License-Identifier: BSD-3-Clause
// wattif show: tells all about one stored run.
#include "campaign/stored_runs.h"
#include "cli/commands.h"
#include "cli/measure/summary.h"
#include "cli/selection.h"

enum { ALL, JSON };

static const struct flag flags[] = {
    [ALL] = {"all", NULL, "Show every row of the tables, every decision, and every host's facts"},
    [JSON] = {"json", NULL, "Print the result as JSON, with its threads and samples"},
};

static int run(const struct arguments *arguments)
{
    if (arguments->word_count != 1) {
        say("show needs one run: an id, a name or 'last'; see 'wattif list'");
        return EXIT_USAGE;
    }
    bool as_json = arguments_value(arguments, JSON) != NULL;
    bool shows_all = arguments_value(arguments, ALL) != NULL;
    struct store *store = NULL;
    runs list = {0};
    wattif_error err;
    wattif_status status = open_store(&store, &err);
    if (status == WATTIF_OK) {
        status = stored_runs_load(store, arguments->words[0],
                                  as_json || shows_all ? DETAIL_ALL : DETAIL_VALUES, &list, &err);
    }
    store_close(store);
    if (status == WATTIF_OK && as_json) {
        status = summary_print_json(&list, &err);
    } else if (status == WATTIF_OK) {
        summary_print(&list, shows_all ? SUMMARY_ALL : SUMMARY_USUAL, stdout);
    }
    runs_clear(&list);
    return conclude(status, &err);
}

const struct command show_command = {
    .name = "show",
    .summary = "Show what was measured of a run",
    .usage = "RUN [OPTION...]",
    .example = "wattif show last",
    .details = MEANING_OF_RUN " Of repetitions, the medians are shown.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
