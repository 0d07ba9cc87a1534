// SPDX-License-Identifier: BSD-3-Clause
// How the named regions, which the preloaded library follows, reach the probe's trace.
#ifndef WATTIF_PROBE_REGIONS_TRACED_H
#define WATTIF_PROBE_REGIONS_TRACED_H

#include <stdbool.h>
#include <stdint.h>

// One path of one thread.
struct traced_region {
    const char *name; // NULL unless it is a named region of a traced run
    uint16_t depth;
    // The probe's, and zero until it has seen the region.
    bool is_marker;
    uint64_t key;
};

typedef void region_tracer(struct traced_region *region, bool begins);

// NULL until a probe is attached.
extern region_tracer *_Atomic track_tracer;

#endif
