// SPDX-License-Identifier: BSD-3-Clause
// Finding the setting with the least energy in few trials. What to run next is a pure function of
// the runs so far, so a search resumes from them alone.
#ifndef WATTIF_ANALYSE_SEARCH_H
#define WATTIF_ANALYSE_SEARCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/statistics.h"

enum { SEARCH_MOST_AXES = 6, SEARCH_MOST_TRIALS = 64 };

enum search_goal { SEARCH_ENERGY, SEARCH_ENERGY_DELAY };

// One knob. Its last value is the baseline's.
struct search_axis {
    const double *values; // positive and ascending; NULL for choices that have no order
    size_t count;
};

struct search {
    struct search_axis axes[SEARCH_MOST_AXES];
    size_t axis_count;
    enum search_goal goal;
    double max_slowdown; // 0.05, or INFINITY
    size_t trials;       // the most settings to try, the baseline among them
};

// For each axis, how many values below the baseline's it is. Zeroed, it is the baseline.
struct search_setting {
    uint32_t steps[SEARCH_MOST_AXES];
};

struct search_run {
    struct search_setting setting;
    double seconds;
    double joules; // a run without both, positive and finite, has failed
};

enum search_step { SEARCH_BASELINE, SEARCH_PROBE, SEARCH_CONFIRM, SEARCH_DONE };

struct search_outcome {
    struct search_setting setting;
    size_t runs;
    double seconds; // geometric means; NAN without runs
    double joules;
};

struct search_result {
    size_t trials;
    struct search_outcome baseline;
    struct search_outcome best; // the baseline, if nothing was confirmed to be better
    bool changes_nothing;
    // Of the best against the baseline, as shares, with 90% intervals.
    struct interval slowdown;
    struct interval saving; // of energy, whatever the goal
    double spread;          // the standard deviation of a run's time, as a share; or NAN
};

size_t search_default_trials(size_t axis_count);
size_t search_most_runs(const struct search *search);

// `runs` are those that it has asked for, in order. If the baseline fails, the search is done.
enum search_step search_next(const struct search *search, const struct search_run *runs,
                             size_t count, struct search_setting *next);

// It may also be called before the search is done.
struct search_result search_conclude(const struct search *search, const struct search_run *runs,
                                     size_t count);

bool search_is_baseline(struct search_setting setting);

#endif
