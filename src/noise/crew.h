// SPDX-License-Identifier: BSD-3-Clause
// The generator's process: one worker on each CPU, all following the same steps.
#ifndef WATTIF_NOISE_CREW_H
#define WATTIF_NOISE_CREW_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/lines.h"
#include "noise/pattern.h"
#include "noise/placement.h"

struct worker {
    _Alignas(CACHE_LINE_BYTES) _Atomic uint64_t done[NOISE_KINDS];
    _Atomic wattif_status status;
    wattif_error err;
    struct crew *crew;
    double step_end_seconds;
    size_t default_bytes[NOISE_KINDS];
    struct noise_tool tools[NOISE_KINDS];
    bool makes[NOISE_KINDS];
};

// It lies in memory that the generator shares with its parent, who reads the tallies.
struct crew {
    struct noise_pattern pattern;
    struct noise_placement placement;
    pthread_barrier_t gate;
    double start_seconds;
    struct worker workers[]; // one for each seat
};

// Gives each worker its kinds and sizes, within the limit on memory. `network` is the line to the
// talkers, or -1.
wattif_status crew_plan(struct crew *crew, int network, wattif_error *err);

// Writes a byte to `ready` when all have prepared or failed to, and works until it is killed.
_Noreturn void crew_work(struct crew *crew, int ready);

#endif
