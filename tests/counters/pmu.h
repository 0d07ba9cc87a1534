// SPDX-License-Identifier: BSD-3-Clause
// A made-up PMU, which is linked in place of sense/perf.c.
#ifndef WATTIF_TESTS_COUNTERS_PMU_H
#define WATTIF_TESTS_COUNTERS_PMU_H

#include "sense/perf.h"

enum { BIG_CORES = PERF_TYPE_RAW, SMALL_CORES = 10 };

struct pmu {
    unsigned counters; // 0 for a machine without a PMU
    unsigned taken;    // by the watchdog; opening a group does not notice them
    int paranoid;
    bool has_rdpmc;
    uint32_t core; // the kind that the thread is on

    unsigned reads; // system calls so far
    unsigned open;  // descriptors
};

extern struct pmu pmu;

// An event happens this often in a nanosecond on a big core, and half as often on a small one.
// Small cores have no cache events.
static inline uint64_t pmu_rate(uint64_t config)
{
    return 2 * ((config & UINT32_MAX) + 1);
}

// Groups that do not all fit share the time equally.
void pmu_run(uint64_t ns);

#endif
