// SPDX-License-Identifier: BSD-3-Clause
// What a run's energy covers, and whether other jobs had a part in it.
#ifndef WATTIF_CAMPAIGN_ENERGY_TOTAL_H
#define WATTIF_CAMPAIGN_ENERGY_TOTAL_H

#include "record/run.h"

// `run` has the hosts' values and facts, and their sums; the other two are as in campaign/totals.h.
void energy_total_describe(const struct run *own, const struct run *pieces, struct run *run);

#endif
