// SPDX-License-Identifier: BSD-3-Clause
// A tuning's result as a stored run. docs/tuning.md lists what it holds.
#ifndef WATTIF_CAMPAIGN_TUNE_RESULT_H
#define WATTIF_CAMPAIGN_TUNE_RESULT_H

#include "campaign/tune/tuning.h"

#define TUNING_KIND "tuning"
#define FACT_HOST_KIND "host_kind"
#define FACT_CHOICE "choice" // settings for --knob, or "baseline"

// Gives a run the user's tags and parameters, and the campaign's tag.
void result_label(const struct tuning *tuning, struct run *run);

// Its id is the campaign's, so the store takes it once.
wattif_status result_keep(const struct tuning *tuning, wattif_error *err);

#endif
