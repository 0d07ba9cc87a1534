// SPDX-License-Identifier: BSD-3-Clause
// Telling of a tuning: what it will do, each of its runs, and what it has found.
#ifndef WATTIF_CLI_CAMPAIGN_TUNE_REPORT_H
#define WATTIF_CLI_CAMPAIGN_TUNE_REPORT_H

#include "campaign/sweep/campaign.h"
#include "campaign/tune/runner.h"

// The knobs, the meter and the cost.
void tune_report_survey(const struct tuning *tuning, FILE *out);
void tune_report_trial(const struct tuning *tuning, const struct trial *trial);

// Like tracker_report, for a campaign that is a tuning.
int tune_report(const struct campaign *campaign, bool as_json);

#endif
