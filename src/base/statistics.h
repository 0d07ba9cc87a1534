// SPDX-License-Identifier: BSD-3-Clause
// Summaries of samples, and Student's t.
#ifndef WATTIF_BASE_STATISTICS_H
#define WATTIF_BASE_STATISTICS_H

#include <stddef.h>

// Zeroed, it has no samples.
struct moments {
    size_t count;
    double mean;
    double squares; // of the distances from the mean
};

void moments_add(struct moments *moments, double sample);
double moments_variance(struct moments moments); // NAN for fewer than two

// These sort the samples, and give NAN if there are none.
double quantile_of(double *samples, size_t count, double share);
double median_of(double *samples, size_t count);

// The chance that |t| is at least so large.
double student_tail(double t, double freedom);
// The |t| that is passed with that chance.
double student_bound(double tail, double freedom);

struct interval {
    double middle;
    double low; // both are NAN if there are too few samples
    double high;
};

// Welch's interval for the mean of `b` less that of `a`.
struct interval welch_interval(struct moments a, struct moments b, double confidence);

// The median between the nearest two samples that hold it with at least the chance `*confidence`,
// whatever their distribution. That becomes their true chance, or NAN. Sorts the samples.
struct interval median_interval(double *samples, size_t count, double *confidence);

static inline double dot_product(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

#endif
