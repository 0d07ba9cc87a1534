// SPDX-License-Identifier: BSD-3-Clause
// NORC's figures: deviation, susceptibility, relative resilience and the cut-off.
#ifndef WATTIF_ANALYSE_NOISE_SCORES_H
#define WATTIF_ANALYSE_NOISE_SCORES_H

#include <stdbool.h>
#include <stddef.h>

enum noise_side { NOISE_QUIET, NOISE_NOISY, NOISE_SIDES };

// Weighted sums of deviations, which are in percent. Zeroed, it has none.
struct noise_deviations {
    double weight;
    double sum;
    double squares;
};

void noise_deviations_add(struct noise_deviations *sums, struct noise_deviations more);

// What NORC's formulas leave undefined is NAN or infinite.
struct noise_score {
    double mean[NOISE_SIDES]; // of the deviations
    double variance[NOISE_SIDES];
    double deviation;
    double susceptibility;
    // The rest depends on the counters that it is compared with.
    double weight;
    double resilience;
    size_t rank; // from 1
    bool makes_cutoff;
};

struct noise_score noise_score_of(const struct noise_deviations sides[NOISE_SIDES]);

// Fills in the rest of each score, and sorts the pointers by rank.
void noise_scores_compare(struct noise_score **scores, size_t count);

// How many of the resiliences, which descend, come before the knee or are on it.
size_t noise_cutoff(struct noise_score *const *sorted, size_t count);

#endif
