// SPDX-License-Identifier: BSD-3-Clause
// wattif status: where campaigns stand.
#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

#include "campaign/sweep/layout.h"
#include "cli/campaign/tracker.h"
#include "cli/commands.h"
#include "cli/output.h"

enum { WAIT, METRIC, JSON };

static const struct flag flags[] = {
    [WAIT] = {"wait", NULL, "Follow the campaign to its end, as happens anyway on a terminal"},
    [METRIC] = {"metric", "METRIC", "Tabulate and fit this instead of the time"},
    [JSON] = JSON_FLAG,
};

static void add_campaign(const char *home, struct table *table, json_t *array)
{
    struct campaign campaign = {0};
    wattif_error err;
    if (campaign_open(&campaign, home, &err) != WATTIF_OK ||
        campaign_observe(&campaign, &err) != WATTIF_OK) {
        say("warning: %s", err.text);
    } else if (array) {
        json_array_append_new(array, tracker_json(&campaign));
    } else {
        table_cell(table, "%s", campaign.plan.name);
        table_cell(table, "%s", campaign_id(campaign.folder.text));
        table_cell(table, "%s", campaign.scheduler->name);
        table_cell(table, "%s", tracker_headline(&campaign).text);
    }
    campaign_close(&campaign);
}

static wattif_status list_campaigns(bool as_json, wattif_error *err)
{
    struct table table = {0};
    static const char *const headings[] = {"experiment", "campaign", "system", "runs"};
    table_columns(&table, "llll", headings);
    json_t *array = as_json ? json_array() : NULL;
    struct path folder = campaigns_folder();
    struct dirent **entries = NULL;
    int count = scandir(folder.text, &entries, NULL, alphasort);
    bool has_any = false;
    for (int i = 0; i < count; i++) {
        struct path home = path_join(folder.text, entries[i]->d_name);
        if (*entries[i]->d_name != '.' && access(path_join(home.text, "current").text, F_OK) == 0) {
            add_campaign(home.text, &table, array);
            has_any = true;
        }
        free(entries[i]);
    }
    free(entries);
    if (has_any && !as_json) {
        table_print(&table);
    } else if (!as_json) {
        say("there are no campaigns; 'wattif sweep' starts one");
    }
    table_clear(&table);
    return as_json ? json_print(array, err) : WATTIF_OK;
}

static int run(const struct arguments *arguments)
{
    wattif_error err;
    bool as_json = arguments_value(arguments, JSON) != NULL;
    bool waits = arguments_value(arguments, WAIT) != NULL;
    if (arguments->word_count > 1 || (waits && arguments->word_count == 0)) {
        return conclude(
            error_set(&err, WATTIF_EINPUT,
                      "status needs one experiment's file or name; 'wattif status' lists them"),
            &err);
    }
    if (arguments->word_count == 0) {
        return conclude(list_campaigns(as_json, &err), &err);
    }
    struct campaign campaign = {0};
    wattif_status status = tracker_open(arguments->words[0], &campaign, &err);
    if (status == WATTIF_OK) {
        bool follows = waits || (!as_json && isatty(STDOUT_FILENO));
        status = follows ? tracker_follow(&campaign, &err) : campaign_advance(&campaign, &err);
    }
    if (arguments_value(arguments, METRIC)) {
        campaign.plan.metric = arguments_value(arguments, METRIC);
    }
    int exit_status =
        status == WATTIF_OK ? tracker_report(&campaign, as_json) : conclude(status, &err);
    campaign_close(&campaign);
    return exit_status;
}

const struct command status_command = {
    .name = "status",
    .summary = "List the campaigns, or come back to one",
    .usage = "[EXPERIMENT] [OPTION...]",
    .example = "wattif status experiment.yaml",
    .more_examples = "wattif status",
    .details = "A campaign is a sweep, a noise study or a tuning. EXPERIMENT is its file or its "
               "name. Without one, the newest campaign of each name is listed.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
