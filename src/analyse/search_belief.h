// SPDX-License-Identifier: BSD-3-Clause
// What the trials so far say about all settings, tried or not.
#ifndef WATTIF_ANALYSE_SEARCH_BELIEF_H
#define WATTIF_ANALYSE_SEARCH_BELIEF_H

#include "analyse/search.h"

// Times and powers are logarithms of ratios to the baseline's.
struct trial {
    struct search_setting setting;
    size_t runs;
    bool has_failed;
    double time;
    double power;
};

struct evidence {
    struct trial trials[SEARCH_MOST_TRIALS]; // the baseline is not among them
    size_t count;
    size_t baseline_runs;
    double time_spread; // of one run
    double power_spread;
};

struct normal {
    double mean;
    double deviation;
};

// A Gaussian process, conditioned on the trials.
struct regression {
    const struct prior *prior;
    double factor[SEARCH_MOST_TRIALS][SEARCH_MOST_TRIALS]; // Cholesky's, of their covariance
    double residuals[SEARCH_MOST_TRIALS];                  // whitened by it
};

// Time goes smoothly with the setting for some programs and jaggedly for others.
enum { TIME_SHAPES = 2 };

struct belief {
    const struct search *search;
    const struct evidence *evidence;
    struct regression times[TIME_SHAPES];
    double chances[TIME_SHAPES];
    struct regression power;
};

struct forecast {
    struct normal times[TIME_SHAPES];
    struct normal power;
};

void belief_form(struct belief *belief, const struct search *search,
                 const struct evidence *evidence);
struct forecast belief_forecast(const struct belief *belief, struct search_setting setting);

// The logarithm of how many times lower than the baseline's a setting is on an ordered axis.
double axis_depth(struct search_axis axis, uint32_t steps);

bool settings_are_equal(struct search_setting a, struct search_setting b);

#endif
