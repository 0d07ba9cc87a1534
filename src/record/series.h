// SPDX-License-Identifier: BSD-3-Clause
// Samples over time, thinned as they come so that any run needs the same small room.
#ifndef WATTIF_RECORD_SERIES_H
#define WATTIF_RECORD_SERIES_H

#include <stddef.h>
#include <stdint.h>

enum { SERIES_MOST_POINTS = 512 };

// It stands for the samples since the point before it.
struct point {
    double seconds; // of the last of them
    double mean;
    double peak;
};

// Zeroed, it is empty. When it is full, neighbours are merged, and later points take twice as many
// samples. The last point may still be taking them.
struct series {
    struct point points[SERIES_MOST_POINTS];
    size_t count;
    uint32_t halvings;
    uint64_t last_samples;
};

void series_add(struct series *series, double seconds, double sample);

#endif
