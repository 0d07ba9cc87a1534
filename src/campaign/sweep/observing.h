// SPDX-License-Identifier: BSD-3-Clause
// Finding out what has become of the submitted tasks.
#ifndef WATTIF_CAMPAIGN_SWEEP_OBSERVING_H
#define WATTIF_CAMPAIGN_SWEEP_OBSERVING_H

#include "campaign/sweep/campaign.h"

// For both, the caller has the lock. Files are the truth: only this one makes a task done.
void observe_results(struct campaign *campaign);

// The scheduler explains why there is no result yet, or will be none. If it does not answer, that
// proves nothing, and becomes the campaign's trouble.
void observe_queue(struct campaign *campaign);

#endif
