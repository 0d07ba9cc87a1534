// SPDX-License-Identifier: BSD-3-Clause
// wattif cancel: stops a campaign's jobs.
#include "campaign/sweep/study.h"
#include "cli/campaign/tracker.h"
#include "cli/commands.h"
#include "cli/output.h"

enum { JSON };

static const struct flag flags[] = {
    [JSON] = JSON_FLAG,
};

static int run(const struct arguments *arguments)
{
    struct campaign campaign = {0};
    wattif_error err;
    size_t stopped = 0;
    wattif_status status =
        arguments->word_count == 1
            ? tracker_open(arguments->words[0], &campaign, &err)
            : error_set(&err, WATTIF_EINPUT,
                        "cancel needs one experiment's file or name; 'wattif status' lists them");
    if (status == WATTIF_OK) {
        status = campaign_cancel(&campaign, &stopped, &err);
    }
    if (status == WATTIF_OK && arguments_value(arguments, JSON)) {
        status = json_print(tracker_json(&campaign), &err);
    } else if (status == WATTIF_OK) {
        const char *advice = plan_is_tuning(&campaign.plan)  ? "tune again to resume"
                             : plan_is_study(&campaign.plan) ? "study again to resume"
                                                             : "sweep again to resume";
        write_line(stdout, "%s: %s; %s", campaign.plan.name, tracker_headline(&campaign).text,
                   stopped ? advice : "nothing was left to cancel");
    }
    campaign_close(&campaign);
    return conclude(status, &err);
}

const struct command cancel_command = {
    .name = "cancel",
    .summary = "Stop a campaign's jobs, and keep the runs that are done",
    .usage = "EXPERIMENT [OPTION...]",
    .example = "wattif cancel experiment.yaml",
    .details = "A campaign is a sweep, a noise study or a tuning. EXPERIMENT is its file or its "
               "name. Starting it again resumes it.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
