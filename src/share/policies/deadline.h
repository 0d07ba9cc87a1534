// SPDX-License-Identifier: BSD-3-Clause
// Whether the workers can be shared so that every context meets a deadline.
#ifndef WATTIF_SHARE_POLICIES_DEADLINE_H
#define WATTIF_SHARE_POLICIES_DEADLINE_H

#include "share/policies/makespan.h"

struct problem {
    int count;
    int contexts[WATTIF_MOST_CONTEXTS]; // those with work
    double speeds[WATTIF_MOST_CONTEXTS][KINDS];
    struct load loads[WATTIF_MOST_CONTEXTS];
};

// Plans just enough workers for each context with work, from theirs and the pool's.
bool plan_deadline(const struct problem *problem, const struct roster *roster, double seconds,
                   int plans[][KINDS]);

#endif
