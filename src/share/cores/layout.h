// SPDX-License-Identifier: BSD-3-Clause
// The CPUs of a host, in the order of its cores, caches and NUMA nodes.
#ifndef WATTIF_CORES_LAYOUT_H
#define WATTIF_CORES_LAYOUT_H

#include <stdint.h>

#include "cores/cpus.h"

// Whatever shares a core, a cache, a NUMA node or a package is one stretch of it.
struct layout {
    unsigned count;
    struct layout_place {
        uint16_t cpu;
        bool starts_core;
    } places[SET_MOST_CPUS];
};

// Has every number that a set can hold. Those that hwloc does not know come last, each as a core.
void layout_read(struct layout *layout);

#endif
