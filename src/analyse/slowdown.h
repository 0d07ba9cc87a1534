// SPDX-License-Identifier: BSD-3-Clause
// Whether the end of a series is worse than its past. Samples are logarithms, and higher is worse.
#ifndef WATTIF_ANALYSE_SLOWDOWN_H
#define WATTIF_ANALYSE_SLOWDOWN_H

#include <stdbool.h>

#include "base/statistics.h"

enum { SLOWDOWN_LEAST_PAST = 3 };

// Of the samples that are not far from their median. Overwrites them.
struct moments moments_of_bulk(double *samples, size_t count);

struct scatter {
    double deviation;
    double freedom;
};

// Writes the distances between neighbours, but for the newest, which is on trial. Gives how many.
size_t distances_of(const double *samples, size_t count, double *distances);
// Overwrites the distances. Steps and outliers hardly move it.
struct scatter scatter_of(double *distances, size_t count);

struct trial {
    struct scatter scatter;
    double false_alarms; // the chance that a steady series is found worse
    bool is_rate;
};

struct slowdown {
    size_t length; // of the worse end; 0 if there is none
    double excess;
};

// `sums` has room for one more than the samples.
struct slowdown slowdown_find(const double *samples, size_t count, struct trial trial,
                              double *sums);

// The fewest of the newest samples that show a slowdown from the level `usual` to be over, or 0.
size_t slowdown_recovery(const double *samples, size_t count, struct slowdown slowdown,
                         double usual, double deviation);

#endif
