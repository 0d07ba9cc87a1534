// SPDX-License-Identifier: BSD-3-Clause
// Following a campaign, and saying where it stands.
#ifndef WATTIF_CLI_CAMPAIGN_TRACKER_H
#define WATTIF_CLI_CAMPAIGN_TRACKER_H

#include "campaign/sweep/campaign.h"

// `word` is an experiment's file or its name. The caller closes the zeroed campaign in any case.
wattif_status tracker_open(const char *word, struct campaign *campaign, wattif_error *err);

// Moves it on until no task is open, showing progress on stderr. A signal just ends us.
wattif_status tracker_follow(struct campaign *campaign, wattif_error *err);

// "12 of 60 done, 4 running, 44 waiting (Priority), about 2 min left"
struct label tracker_headline(const struct campaign *campaign);
json_t *tracker_json(const struct campaign *campaign);

// Prints where it stands, and its results if it has ended. Returns the exit status.
int tracker_report(const struct campaign *campaign, bool as_json);

#endif
