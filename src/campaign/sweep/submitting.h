// SPDX-License-Identifier: BSD-3-Clause
// Turning the tasks that are due into jobs.
#ifndef WATTIF_CAMPAIGN_SWEEP_SUBMITTING_H
#define WATTIF_CAMPAIGN_SWEEP_SUBMITTING_H

#include "campaign/sweep/campaign.h"

// Gathers up to `most` due tasks that can share a job, starting at task *next, which it moves on.
// The caller frees `submission->tasks`. False if none is due.
bool submission_gather(struct campaign *campaign, size_t *next, size_t most,
                       struct submission *submission);

// Submits all that the limits allow. The caller has the lock.
wattif_status submit_due_tasks(struct campaign *campaign, wattif_error *err);

#endif
