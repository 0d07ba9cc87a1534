// SPDX-License-Identifier: BSD-3-Clause
// Whether the end of a series is worse than its past.
// Every end is set against what came before it by a t test. Nearly all of the false alarms that are
// allowed go to the newest sample alone: it needs them, while two samples together stand out
// anyway.
#include "analyse/slowdown.h"

#include <math.h>

#include "base/array.h"

enum { RECENT_PAST = 14 };
static const double LEAST_EXCESS = 0.04;
static const double LEAST_LONE_EXCESS = 0.065;
static const double SHARE_OF_LONGER_ENDS = 0.025;
// A short series may be calm by luck, so this much noise is believed, with so much weight.
static const double USUAL_NOISE = 0.01;
static const double USUAL_NOISE_FREEDOM = 3;
static const double MEDIAN_DEVIATIONS = 0.6745;

struct moments moments_of_bulk(double *samples, size_t count)
{
    double median = median_of(samples, count);
    // They are sorted, so the nearer half is a window that grows around the middle.
    double distance = 0;
    for (size_t low = count / 2, high = low; 2 * (high - low) <= count && high - low < count;) {
        bool is_below =
            high == count || (low > 0 && median - samples[low - 1] < samples[high] - median);
        distance = is_below ? median - samples[--low] : samples[high++] - median;
    }
    double reach = 3.5 * fmax(distance / MEDIAN_DEVIATIONS, USUAL_NOISE);
    struct moments moments = {0};
    for (size_t i = 0; i < count; i++) {
        if (fabs(samples[i] - median) <= reach) {
            moments_add(&moments, samples[i]);
        }
    }
    return moments;
}

size_t distances_of(const double *samples, size_t count, double *distances)
{
    for (size_t i = 0; i + 2 < count; i++) {
        distances[i] = fabs(samples[i + 1] - samples[i]);
    }
    return count - MIN(count, 2);
}

struct scatter scatter_of(double *distances, size_t count)
{
    double reach = 4 * fmax(median_of(distances, count) / MEDIAN_DEVIATIONS, M_SQRT2 * USUAL_NOISE);
    // Neighbouring distances share a sample, so each is worth less than a degree of freedom.
    const double worth = 2.0 / 3;
    double freedom = USUAL_NOISE_FREEDOM;
    double squares = freedom * USUAL_NOISE * USUAL_NOISE;
    for (size_t i = 0; i < count && distances[i] <= reach; i++) {
        squares += worth * distances[i] * distances[i] / 2;
        freedom += worth;
    }
    return (struct scatter){sqrt(squares / freedom), freedom};
}

size_t slowdown_recovery(const double *samples, size_t count, struct slowdown slowdown,
                         double usual, double deviation)
{
    double sum = 0;
    for (size_t length = 1; length < slowdown.length; length++) {
        sum += samples[count - length] - usual;
        double excess = sum / (double)length;
        if (excess < slowdown.excess / 2 &&
            slowdown.excess - excess > 3 * deviation / sqrt((double)length)) {
            return length;
        }
    }
    return 0;
}

static void sum_without_outliers(const double *samples, size_t count, double deviation,
                                 double *sums)
{
    sums[0] = 0;
    for (size_t i = 0; i < count; i++) {
        double sample = samples[i];
        if (i + 1 < count) {
            const double *near = &samples[i == 0 ? 0 : i - 1];
            double middle = fmax(fmin(near[0], near[1]), fmin(fmax(near[0], near[1]), near[2]));
            sample = fabs(sample - middle) > 5 * deviation ? middle : sample;
        }
        sums[i + 1] = sums[i] + sample;
    }
}

static struct slowdown strongest_end(const double *sums, size_t count, size_t first_start,
                                     struct trial trial, double *its_usual)
{
    struct slowdown found = {0};
    double strongest = 0;
    for (size_t start = first_start; start < count; start++) {
        size_t length = count - start;
        // All of the past shows a slow drift, and the recent past the loss of an improvement.
        const size_t pasts[] = {start, MIN(start, RECENT_PAST)};
        for (size_t i = 0; i < COUNT_OF(pasts); i++) {
            double usual = (sums[start] - sums[start - pasts[i]]) / (double)pasts[i];
            struct slowdown end = {length, (sums[count] - sums[start]) / (double)length - usual};
            // Logarithms stretch the low tail of a rate's noise.
            double t = (trial.is_rate ? -expm1(-end.excess) : end.excess) /
                       trial.scatter.deviation / sqrt(1 / (double)length + 1 / (double)pasts[i]);
            double allowed =
                trial.false_alarms * (length == 1 && i == 0 ? 1 : SHARE_OF_LONGER_ENDS);
            if (end.excess >= (length == 1 ? LEAST_LONE_EXCESS : LEAST_EXCESS) && t > strongest &&
                student_tail(t, trial.scatter.freedom) / 2 < allowed) {
                strongest = t;
                found = end;
                *its_usual = usual;
            }
        }
    }
    return found;
}

struct slowdown slowdown_find(const double *samples, size_t count, struct trial trial, double *sums)
{
    if (count <= SLOWDOWN_LEAST_PAST) {
        return (struct slowdown){0};
    }
    sum_without_outliers(samples, count, trial.scatter.deviation, sums);
    // After one that is over, another may have begun.
    for (size_t start = SLOWDOWN_LEAST_PAST;;) {
        double usual = 0;
        struct slowdown found = strongest_end(sums, count, start, trial, &usual);
        size_t recovery = slowdown_recovery(samples, count, found, usual, trial.scatter.deviation);
        if (recovery == 0) {
            return found;
        }
        start = count - recovery;
    }
}
