// SPDX-License-Identifier: BSD-3-Clause
// Samples over time, thinned as they come.
#include "record/series.h"

#include "base/array.h"

static void halve(struct series *series)
{
    series->count /= 2;
    for (size_t i = 0; i < series->count; i++) {
        struct point a = series->points[2 * i];
        struct point b = series->points[2 * i + 1];
        series->points[i] = (struct point){b.seconds, (a.mean + b.mean) / 2, MAX(a.peak, b.peak)};
    }
    series->halvings++;
}

void series_add(struct series *series, double seconds, double sample)
{
    if (series->count > 0 && series->last_samples < UINT64_C(1) << series->halvings) {
        struct point *last = &series->points[series->count - 1];
        last->seconds = seconds;
        last->mean += (sample - last->mean) / (double)++series->last_samples;
        last->peak = MAX(last->peak, sample);
        return;
    }
    if (series->count == SERIES_MOST_POINTS) {
        halve(series);
    }
    series->points[series->count++] = (struct point){seconds, sample, sample};
    series->last_samples = 1;
}
