// SPDX-License-Identifier: BSD-3-Clause
// Choosing the CPUs on which noise is made.
#ifndef WATTIF_NOISE_PLACEMENT_H
#define WATTIF_NOISE_PLACEMENT_H

#include "base/array.h"
#include "base/error.h"

// The program inherits this process's binding.
enum noise_neighbour {
    BESIDE_NOTHING,
    BESIDE_PROGRAM,
    BESIDE_RANKS, // each under a process that has the same parent as this one
};

struct noise_seat {
    unsigned cpu;
    size_t cache_bytes; // its share of the last cache, among the seats
};

struct noise_placement {
    ARRAY(struct noise_seat) seats;
    char *list;     // "1,4-7"
    bool gives_way; // to any other work on those CPUs
};

// `wish` is free, program, all, or a list of the kernel's numbers.
wattif_status noise_placement_check(const char *wish, wattif_error *err);

// The caller clears the zeroed placement, also on failure.
wattif_status noise_placement_choose(const char *wish, enum noise_neighbour neighbour,
                                     struct noise_placement *placement, wattif_error *err);
void noise_placement_clear(struct noise_placement *placement);

// Binds the calling thread to that CPU. Gives 0 or an errno.
int noise_take_seat(unsigned cpu);

#endif
