// SPDX-License-Identifier: BSD-3-Clause
// From a plan to its report: starting or resuming the campaign, and following it.
#include "base/words.h"
#include "campaign/sweep/layout.h"
#include "cli/campaign/sweep_setup.h"
#include "cli/campaign/tracker.h"
#include "cli/command.h"

static wattif_status launch(struct launch_wishes wishes, struct plan *plan,
                            struct campaign *campaign, wattif_error *err)
{
    enum campaign_origin origin = CAMPAIGN_NEW;
    wattif_status status = campaign_start(campaign, plan, wishes.starts_over, &origin, err);
    if (status != WATTIF_OK) {
        return status;
    }
    if (origin == CAMPAIGN_EDITED) {
        say("the experiment has changed, so its unfinished campaign is not resumed");
    }
    size_t open = campaign_tally(campaign).open;
    say("%s campaign %s with %zu run%s to go (%s); it goes on if you leave: see 'wattif status'",
        origin == CAMPAIGN_RESUMED ? "resuming" : "starting", campaign_id(campaign->folder.text),
        open, plural(open), campaign->scheduler->name);
    if (!wishes.detaches) {
        return tracker_follow(campaign, err);
    }
    status = campaign_advance(campaign, err);
    size_t held = campaign_tally(campaign).in_state[TASK_PLANNED];
    if (status == WATTIF_OK && held > 0) {
        say("warning: the queue has no room for %zu of the runs; 'wattif status EXPERIMENT' "
            "submits them when it has",
            held);
    }
    return status;
}

static int carry_out(struct plan *plan, struct launch_wishes wishes)
{
    struct campaign campaign = {0};
    wattif_error err;
    wattif_status status = wishes.is_dry ? campaign_imagine(&campaign, plan, &err)
                                         : launch(wishes, plan, &campaign, &err);
    if (status == WATTIF_OK && wishes.is_dry) {
        status = sweep_preview(&campaign, wishes.as_json, &err);
    }
    int exit_status = status == WATTIF_OK && !wishes.is_dry
                          ? tracker_report(&campaign, wishes.as_json)
                          : conclude(status, &err);
    campaign_close(&campaign);
    return exit_status;
}

struct launch_wishes launch_wishes_read(const struct arguments *arguments, size_t first)
{
    return (struct launch_wishes){arguments_value(arguments, first) != NULL,
                                  arguments_value(arguments, first + 1) != NULL,
                                  arguments_value(arguments, first + 2) != NULL,
                                  arguments_value(arguments, first + 3) != NULL};
}

wattif_status launch_repeat_read(const char *word, int *repeat, wattif_error *err)
{
    uint64_t count = 0;
    wattif_status status =
        word ? word_as_count(word, "--repeat", 1, PLAN_MOST_RUNS, &count, err) : WATTIF_OK;
    *repeat = (int)count;
    return status;
}

int sweep_launch(const struct arguments *arguments, size_t first, plan_reader *read_plan)
{
    struct plan plan = {0};
    wattif_error err;
    wattif_status status = read_plan(arguments, &plan, &err);
    int exit_status = status == WATTIF_OK ? carry_out(&plan, launch_wishes_read(arguments, first))
                                          : conclude(status, &err);
    plan_clear(&plan);
    return exit_status;
}
