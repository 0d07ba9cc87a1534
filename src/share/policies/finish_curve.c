// SPDX-License-Identifier: BSD-3-Clause
// Fits a rate curve through noisy samples.
#include "share/policies/finish_curve.h"

#include <math.h>

static const double PACE_NOISE = 1.08; // a smaller ratio of paces is no reason to expect more loss
static const double FAR_ENOUGH = 1.25; // a ratio of workers that is worth extrapolating from

void rate_curve_assume(rate_curve *curve, double speed)
{
    curve->count = 1;
    curve->points[0] = (struct rate_point){.workers = 1, .pace = 1 / speed};
}

static void insert(rate_curve *curve, double workers, double speed)
{
    int at = curve->count++;
    for (; at > 0 && curve->points[at - 1].workers > workers; at--) {
        curve->points[at] = curve->points[at - 1];
    }
    curve->points[at] = (struct rate_point){.workers = workers, .pace = 1 / speed};
}

static double slope_beyond(const rate_curve *curve)
{
    const struct rate_point *last = &curve->points[curve->count - 1];
    const struct rate_point *base = last;
    while (base > curve->points && base->workers * FAR_ENOUGH > last->workers) {
        base--;
    }
    if (base->workers * FAR_ENOUGH > last->workers || last->pace < PACE_NOISE * base->pace) {
        return 0;
    }
    return (last->pace - base->pace) / (last->workers - base->workers);
}

void rate_curve_fit(rate_curve *curve, const wattif_context_view *context, int kind)
{
    curve->count = 0;
    for (size_t i = 0; i < context->sample_count && curve->count < RATE_POINTS; i++) {
        const wattif_speed_sample *sample = &context->samples[i];
        if (sample->busy_workers[kind] > 0 && sample->speeds[kind] > 0) {
            insert(curve, sample->busy_workers[kind], sample->speeds[kind]);
        }
    }
    if (curve->count == 0) {
        if (context->speeds[kind] > 0) {
            rate_curve_assume(curve, context->speeds[kind]);
        }
        return;
    }
    // More workers are no faster each, and no slower together.
    for (int i = 1; i < curve->count; i++) {
        struct rate_point *before = &curve->points[i - 1];
        struct rate_point *point = &curve->points[i];
        double saturated = before->pace * point->workers / before->workers;
        point->pace = point->pace < before->pace ? before->pace : point->pace;
        point->pace = point->pace > saturated ? saturated : point->pace;
        if (point->workers > before->workers) {
            before->slope = (point->pace - before->pace) / (point->workers - before->workers);
        }
    }
    curve->points[curve->count - 1].slope = slope_beyond(curve);
}

double rate_elasticity(const rate_curve *curve, int workers)
{
    if (curve->count == 1 || workers == 0) {
        return 1;
    }
    // Wide, because neighbouring samples differ mostly by noise.
    double fewer = 0.8 * workers;
    double more = 1.25 * workers;
    return (rate_at(curve, more) / rate_at(curve, fewer) - 1) / (more / fewer - 1);
}

double rate_workers(const rate_curve *curve, double rate)
{
    const struct rate_point *point = curve->points;
    if (rate * point->pace <= point->workers) {
        return rate > 0 ? rate * point->pace : 0;
    }
    const struct rate_point *last = &curve->points[curve->count - 1];
    while (point < last && point[1].workers < rate * point[1].pace) {
        point++;
    }
    double headroom = 1 - rate * point->slope;
    return headroom > 1e-9 ? rate * (point->pace - point->slope * point->workers) / headroom
                           : INFINITY;
}
