// SPDX-License-Identifier: BSD-3-Clause
// The noise beside one run.
#ifndef WATTIF_CAMPAIGN_DISTURBANCE_H
#define WATTIF_CAMPAIGN_DISTURBANCE_H

#include "noise/generator.h"

// Starts this host's generator, unless the pattern is NULL or quiet. Inside a launcher, `spool` is
// where the ranks agree on who leads the network's noise; else it is NULL.
wattif_status disturbance_start(const struct noise_pattern *pattern, const char *spool,
                                struct generator **out, wattif_error *err);

// Labels a run whose totals are made. `pattern` may be NULL.
void disturbance_describe(const struct noise_pattern *pattern, struct run *run);

#endif
