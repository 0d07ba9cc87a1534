// SPDX-License-Identifier: BSD-3-Clause
// The times at which each core of a replayed machine is taken away from its rank.
#ifndef WATTIF_REPLAY_INTERRUPTIONS_H
#define WATTIF_REPLAY_INTERRUPTIONS_H

// A core's interruptions are a function of the seed, the core and the time. Nothing is kept for a
// rank, and an answer does not depend on which questions came before it, or on which process asks.

#include <stddef.h>

#include "base/clock.h"

enum { INTERRUPTION_MOST_SOURCES = 8 };

struct interruption {
    ps_t begin;
    ps_t end;
};

enum arrivals { ARRIVALS_PERIODIC, ARRIVALS_POISSON, ARRIVALS_RECORDED };
enum lengths { LENGTHS_FIXED, LENGTHS_EXPONENTIAL };
enum phase { PHASE_RANDOM, PHASE_TOGETHER };

struct interruption_source {
    enum arrivals arrivals;
    enum lengths lengths;
    enum phase phase;
    ps_t every_ps;  // the period, the mean gap, or the time after which a recording repeats
    ps_t length_ps; // the mean; for a recording, the sum
    // At least one, in order, apart, and within `every_ps`.
    struct interruption *recorded;
    size_t recorded_count;
};

// A core is away while any of the sources has it. Their shares of time sum to less than 1.
struct interruptions {
    struct interruption_source sources[INTERRUPTION_MOST_SOURCES];
    size_t count;
};

// When `work` that a core is given at `start` is done. Even no work waits for the core.
ps_t interruptions_finish(const struct interruptions *noise, uint64_t seed, uint64_t core,
                          ps_t start, ps_t work);

// Means for one core, summed over the sources.
double interruptions_share(const struct interruptions *noise);
double interruptions_per_second(const struct interruptions *noise);

#endif
