// SPDX-License-Identifier: BSD-3-Clause
// From the load that a program was seen to make, to the CPUs that it asks for.
#ifndef WATTIF_CORES_DEMAND_H
#define WATTIF_CORES_DEMAND_H

#include "base/error.h"

struct demand_policy {
    const char *name;
    const char *help;
    // `load` is the mean number of its threads that ran or waited to run.
    unsigned (*wanted)(double load, unsigned allocated);
};

extern const struct demand_policy demand_policies[]; // the default is first, and a NULL name last

wattif_status demand_policy_find(const char *name, const struct demand_policy **out,
                                 wattif_error *err);

enum { DEMAND_LOOKS = 3 };

// A demand rises at once, and falls when several looks agree.
struct demand {
    const struct demand_policy *policy;
    unsigned allocated;
    unsigned recent[DEMAND_LOOKS];
    unsigned next;
};

// A newcomer wants all.
struct demand demand_start(const struct demand_policy *policy, unsigned allocated);
unsigned demand_update(struct demand *demand, double load);

#endif
