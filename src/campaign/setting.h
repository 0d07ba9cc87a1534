// SPDX-License-Identifier: BSD-3-Clause
// What a launch does about its knobs, besides what each host's steward does.
#ifndef WATTIF_CAMPAIGN_SETTING_H
#define WATTIF_CAMPAIGN_SETTING_H

#include "campaign/environment.h"
#include "energy/steward.h"

// Gives this process the variables for the program's own knobs, and for srun's. `steward` may be
// NULL. False, with errno, if it cannot.
bool setting_export(const struct energy_orders *orders, const struct steward *steward,
                    const struct environment *environment);

// Labels the finished run with them, and warns of hosts that they have not reached.
void setting_describe(const struct energy_orders *orders, bool may_miss_hosts, struct run *run);

#endif
