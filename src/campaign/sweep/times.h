// SPDX-License-Identifier: BSD-3-Clause
// How long runs have taken before, which outlasts their campaigns.
#ifndef WATTIF_CAMPAIGN_SWEEP_TIMES_H
#define WATTIF_CAMPAIGN_SWEEP_TIMES_H

#include "campaign/sweep/campaign.h"

// The longest execution of the same command with the same parameters, or 0 if none is known.
double times_longest_seconds(const struct campaign *campaign, struct task task);

void times_load(struct campaign *campaign);
// True if it was news, and so worth saving.
bool times_learn(struct campaign *campaign, struct task task, double seconds);
void times_save(const struct campaign *campaign);

// For the open tasks, if as many run at once as do now. NAN if there is nothing to go by.
double times_left_seconds(const struct campaign *campaign);

#endif
