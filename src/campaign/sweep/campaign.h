// SPDX-License-Identifier: BSD-3-Clause
// A plan being carried out. All its state is in files, so any process can take it further.
#ifndef WATTIF_CAMPAIGN_SWEEP_CAMPAIGN_H
#define WATTIF_CAMPAIGN_SWEEP_CAMPAIGN_H

#include "campaign/sweep/scheduler.h"
#include "store/claim.h"

struct campaign {
    struct path home;   // of all campaigns of this name
    struct path folder; // of this one
    struct plan plan;
    struct ledger ledger;
    const struct scheduler *scheduler;
    json_t *times;        // see times.h
    wattif_error trouble; // why the scheduler does not answer or takes no more; else ""

    struct claim claim;
    struct scheduler_limits limits; // 0 until they are needed
    double calm_since_seconds;      // polls get rarer from then on
    double next_poll_seconds;
    bool is_queue_full; // until the next poll
};

enum campaign_origin { CAMPAIGN_NEW, CAMPAIGN_RESUMED, CAMPAIGN_EDITED };

// The folder with a subfolder for each name.
struct path campaigns_folder(void);

// These three fill a zeroed campaign, which the caller closes even after a failure.
// Resumes the newest campaign of the plan's name if that is unfinished and has the same plan, and
// else makes a new one. It takes the plan over, and submits nothing yet.
wattif_status campaign_start(struct campaign *campaign, struct plan *plan, bool wants_new,
                             enum campaign_origin *origin, wattif_error *err);
// Likewise, but as a new campaign that is only in memory.
wattif_status campaign_imagine(struct campaign *campaign, struct plan *plan, wattif_error *err);
// The newest campaign in `home`; WATTIF_EINPUT if there is none.
wattif_status campaign_open(struct campaign *campaign, const char *home, wattif_error *err);
struct path campaign_home(const char *name);
void campaign_close(struct campaign *campaign);

// Takes note of what has ended, asking the scheduler if it is time to. It is cheap enough to call
// every second. The second also submits what is due.
wattif_status campaign_observe(struct campaign *campaign, wattif_error *err);
wattif_status campaign_advance(struct campaign *campaign, wattif_error *err);

wattif_status campaign_cancel(struct campaign *campaign, size_t *stopped, wattif_error *err);

// Whether the task is still to be submitted, for the first time or again.
bool campaign_task_is_due(const struct campaign *campaign, size_t task);

struct tally {
    size_t in_state[TASK_STATES]; // a task that is due counts as planned
    size_t open;
    size_t failed; // ended in any way without a result
};

struct tally campaign_tally(const struct campaign *campaign);

#endif
