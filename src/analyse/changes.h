// SPDX-License-Identifier: BSD-3-Clause
// Where a noisy series steps to another level.
#ifndef WATTIF_ANALYSE_CHANGES_H
#define WATTIF_ANALYSE_CHANGES_H

#include "base/array.h"

struct change {
    size_t index;  // of the first sample at the new level
    double before; // the medians of the two levels
    double after;
};

typedef ARRAY(struct change) changes;

// A level lasts at least two samples, so a lone outlier is no change. A steady series shows one
// less than once in a hundred. False when memory runs out.
bool changes_find(const double *samples, size_t count, changes *found);

#endif
