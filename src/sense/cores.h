// SPDX-License-Identifier: BSD-3-Clause
// The kinds of core in a hybrid CPU, each of which has a PMU of its own.
#ifndef WATTIF_SENSE_CORES_H
#define WATTIF_SENSE_CORES_H

#include "sense/code.h"

enum { CORE_KINDS_MOST = 4 };

struct core_kinds {
    size_t count; // 0 unless there are several
    uint32_t pmus[CORE_KINDS_MOST];
};

struct core_kinds core_kinds_find(const char *sysfs);

// A generic or raw hardware event, as counted by that PMU.
struct code code_on_pmu(struct code code, uint32_t pmu);

#endif
