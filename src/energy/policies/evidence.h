// SPDX-License-Identifier: BSD-3-Clause
// Whether a quantity differs between the full clock and the low one, beyond its noise.
#ifndef WATTIF_ENERGY_POLICIES_EVIDENCE_H
#define WATTIF_ENERGY_POLICIES_EVIDENCE_H

#include <stdbool.h>

#include "base/statistics.h"

// Zeroed, it is empty.
struct evidence {
    struct moments full;
    struct moments low;
};

// Passes over NAN.
void evidence_add(struct evidence *evidence, bool is_low, double number);

// How much less it is at the low clock. All are NAN until there is enough to tell.
struct drop {
    double least;
    double likely;
    double most;
};

// `resolution` is what a sample may be off by although all agree.
struct drop evidence_drop(const struct evidence *evidence, double resolution);

#endif
