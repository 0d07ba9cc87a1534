// SPDX-License-Identifier: BSD-3-Clause
// What sweep does short of running: writing first files, and the dry run.
#ifndef WATTIF_CLI_SWEEP_SETUP_H
#define WATTIF_CLI_SWEEP_SETUP_H

#include "campaign/sweep/campaign.h"

// Writes experiment.yaml and system.yaml in the working folder, but replaces neither.
wattif_status sweep_init(bool asks, wattif_error *err);

// Prints the runs and jobs of an imagined campaign, whose ledger it uses up.
wattif_status sweep_preview(struct campaign *campaign, bool as_json, wattif_error *err);

#endif
