// SPDX-License-Identifier: BSD-3-Clause
// Follows a thread through its program's regions, to name the one that it last computed in.
#ifndef WATTIF_WORKLOAD_OTF2_REGIONS_H
#define WATTIF_WORKLOAD_OTF2_REGIONS_H

// Regions are numbered as in call_names, and 0 is none. A stretch is the time between two MPI
// calls. It stays one operation, so that a replay is the same with and without regions.

#include <stdbool.h>
#include <stdint.h>

#include "base/array.h"

struct region_time {
    uint64_t ticks; // as the innermost one, in this stretch
    uint64_t until;
};

// A zeroed one is at the start of a thread.
struct region_stack {
    ARRAY(uint16_t) open;
    ARRAY(struct region_time) times; // by region
    ARRAY(uint16_t) used;            // those with a time
    uint64_t since;                  // earlier time is booked, or is not computing
    bool is_out_of_memory;
};

// Books the time until `now` as computing in the innermost region.
void region_stack_compute(struct region_stack *stack, uint64_t now);
// Takes back so much of the innermost region's time.
void region_stack_excuse(struct region_stack *stack, uint64_t ticks);
void region_stack_enter(struct region_stack *stack, uint16_t region);
void region_stack_leave(struct region_stack *stack);

// Gives the last region in which the stretch spent more than a moment, and begins the next.
uint16_t region_stack_end_stretch(struct region_stack *stack);
void region_stack_clear(struct region_stack *stack);

#endif
