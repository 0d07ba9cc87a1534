// SPDX-License-Identifier: BSD-3-Clause
// A context's rate for any number of workers of one kind, from its samples.
#ifndef WATTIF_SHARE_POLICIES_FINISH_CURVE_H
#define WATTIF_SHARE_POLICIES_FINISH_CURVE_H

#include <wattif/share_policy.h>

enum { RATE_POINTS = 8 };

// A worker's seconds for a unit of work, its pace, is taken as linear in the number of workers
// between samples. That is exact under Amdahl's law, and on each side of a saturation point.
typedef struct {
    int count; // 0 if the speed is not known
    struct rate_point {
        double workers, pace;
        double slope; // of the pace, from here on
    } points[RATE_POINTS];
} rate_curve;

void rate_curve_fit(rate_curve *curve, const wattif_context_view *context, int kind);
void rate_curve_assume(rate_curve *curve, double speed);

// Work a second of so many workers together. It never falls as they grow.
static inline double rate_at(const rate_curve *curve, double workers)
{
    const struct rate_point *point = &curve->points[curve->count - 1];
    while (point > curve->points && point->workers > workers) {
        point--;
    }
    double beyond = workers > point->workers ? workers - point->workers : 0;
    return workers / (point->pace + point->slope * beyond);
}

// The gain in rate from one more worker, over the mean rate of so many: from 1 down to 0.
double rate_elasticity(const rate_curve *curve, int workers);

// The workers, not rounded, that reach the rate; INFINITY if no number does.
double rate_workers(const rate_curve *curve, double rate);

#endif
