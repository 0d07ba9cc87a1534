// SPDX-License-Identifier: BSD-3-Clause
// The steps of a sweep: writing first files, the dry run, and the launch.
#ifndef WATTIF_CLI_CAMPAIGN_SWEEP_SETUP_H
#define WATTIF_CLI_CAMPAIGN_SWEEP_SETUP_H

#include "campaign/sweep/campaign.h"
#include "cli/command.h"

// Four rows of a table of flags, from index `first`.
#define LAUNCH_FLAGS(first) \
    [first] = {"new", NULL, "Start over instead of resuming an unfinished campaign"}, \
    {"detach", NULL, "Start the jobs and return"}, \
    {"dry-run", NULL, "Show the runs and job scripts, and start nothing"}, JSON_FLAG
enum { LAUNCH_FLAG_COUNT = 4 };

struct launch_wishes {
    bool starts_over;
    bool detaches;
    bool is_dry;
    bool as_json;
};

struct launch_wishes launch_wishes_read(const struct arguments *arguments, size_t first);

// The value of --repeat, or 0 for NULL.
wattif_status launch_repeat_read(const char *word, int *repeat, wattif_error *err);

typedef wattif_status plan_reader(const struct arguments *arguments, struct plan *plan,
                                  wattif_error *err);

// Reads the plan, carries it out as the LAUNCH_FLAGS from `first` wish, and reports on it. Returns
// the exit status.
int sweep_launch(const struct arguments *arguments, size_t first, plan_reader *read_plan);

// Writes experiment.yaml and system.yaml in the working folder, but replaces neither.
wattif_status sweep_init(bool asks, wattif_error *err);

// Prints the runs and jobs of an imagined campaign, whose ledger it uses up.
wattif_status sweep_preview(struct campaign *campaign, bool as_json, wattif_error *err);
// Likewise only the jobs, as an array of {runs, script, learnt_limit}.
json_t *sweep_preview_jobs(struct campaign *campaign);

#endif
