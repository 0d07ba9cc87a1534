// SPDX-License-Identifier: BSD-3-Clause
// --policy tuned: the knobs that wattif tune has chosen for a run's name.
#ifndef WATTIF_CAMPAIGN_TUNE_TUNED_H
#define WATTIF_CAMPAIGN_TUNE_TUNED_H

#include "base/error.h"
#include "record/orders.h"

#define TUNED_POLICY "tuned"

bool tuned_is_meant(const char *policy); // which may be NULL

// Adds them to the knobs of the orders, which have the last word.
wattif_status tuned_apply(const char *name, struct energy_orders *orders, wattif_error *err);

#endif
