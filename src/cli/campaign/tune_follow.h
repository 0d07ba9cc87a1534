// SPDX-License-Identifier: BSD-3-Clause
// Following a tuning, whose job has one log for its own lines and the program's.
#ifndef WATTIF_CLI_CAMPAIGN_TUNE_FOLLOW_H
#define WATTIF_CLI_CAMPAIGN_TUNE_FOLLOW_H

#include "campaign/sweep/campaign.h"

// Like tracker_follow, but copies that log to stderr. If `cancels`, an interrupt stops the search
// and waits for that before it ends us.
wattif_status tune_follow(struct campaign *campaign, bool cancels, wattif_error *err);

// "tuning, 7 runs so far, running"
struct label tune_headline(const struct campaign *campaign);

#endif
