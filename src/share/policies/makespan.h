// SPDX-License-Identifier: BSD-3-Clause
// Sharing workers so that the last context ends as early as it can, if each worker adds its speed.
#ifndef WATTIF_SHARE_POLICIES_MAKESPAN_H
#define WATTIF_SHARE_POLICIES_MAKESPAN_H

#include "share/policies/roster.h"

struct load {
    double work;
    double tasks; // equal ones that cannot be split; 0 if the work divides freely
};

// Of one worker of each kind in each context with work; 0 where it cannot run. What has not been
// measured is inferred from the other kind and the other contexts.
void roster_speeds(const struct roster *roster, double speeds[][KINDS]);

// `loads` has one for each context. Busy workers move only to save `gain` of the makespan.
void makespan_decide(const wattif_share_snapshot *now, const struct load *loads, double gain,
                     wattif_share_decision *decision);

#endif
