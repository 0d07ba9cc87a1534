// SPDX-License-Identifier: BSD-3-Clause
// Open MPI's blocking collectives in two steps: the library's choice, then what it stands for.
#ifndef WATTIF_WORKLOAD_COLLECTIVES_OPENMPI_H
#define WATTIF_WORKLOAD_COLLECTIVES_OPENMPI_H

#include "workload/collective.h"

// Each kind of collective has a few of these.
enum tuned_choice {
    BINARY,
    BINOMIAL,
    BRUCK,
    BUTTERFLY,
    CHAIN,
    DOUBLING,
    HALVING,
    IN_ORDER,
    IN_TWO_CALLS, // a rooted collective towards rank 0, and another back
    LINEAR,
    LINEAR_AT_ONCE,
    LINEAR_SYNC,
    NEIGHBOURS,
    PAIRWISE,
    RABENSEIFNER,
    RADIX4,
    RING,
    SCATTER_DOUBLING,
    SPLIT_BINARY,
    TREE,
    TWO_RANKS,
    TUNED_CHOICES,
};

enum tuned_choice tuned_choose(const struct collective_call *call);

// The plan for a choice that the kind has, or for the library's fallback if it does not fit.
struct collective_plan tuned_plan(const struct collective_call *call, enum tuned_choice choice);

#endif
