// SPDX-License-Identifier: BSD-3-Clause
// Summaries of samples, and Student's t.
#include "base/statistics.h"

#include <math.h>
#include <stdlib.h>

// Welford's update, which loses no digits to a large mean.
void moments_add(struct moments *moments, double sample)
{
    double step = sample - moments->mean;
    moments->mean += step / (double)++moments->count;
    moments->squares += step * (sample - moments->mean);
}

double moments_variance(struct moments moments)
{
    return moments.count > 1 ? moments.squares / (double)(moments.count - 1) : NAN;
}

static int by_size(const void *a, const void *b)
{
    double x = *(const double *)a;
    double y = *(const double *)b;
    return (x > y) - (x < y);
}

double quantile_of(double *samples, size_t count, double share)
{
    if (count == 0) {
        return NAN;
    }
    qsort(samples, count, sizeof *samples, by_size);
    double place = share * (double)(count - 1);
    size_t below = (size_t)place;
    return below + 1 < count
               ? samples[below] + (place - (double)below) * (samples[below + 1] - samples[below])
               : samples[below];
}

double median_of(double *samples, size_t count)
{
    return quantile_of(samples, count, 0.5);
}

// The regularised incomplete beta function, by the continued fraction of DLMF 8.17.22. That
// converges quickly below the mean; above it, symmetry gives the rest.
static double beta_below_mean(double x, double a, double b)
{
    double fraction = 1;
    for (int term = 40 + 4 * (int)sqrt(fmin(fmax(a, b), 1e6)); term > 0; term--) {
        double m = floor(term / 2.0);
        double numerator = term % 2 ? -(a + m) * (a + b + m) : m * (b - m);
        fraction = 1 + numerator * x / ((a + term - 1) * (a + term)) / fraction;
    }
    return exp(a * log(x) + b * log1p(-x) + lgamma(a + b) - lgamma(a) - lgamma(b)) / a / fraction;
}

double student_tail(double t, double freedom)
{
    double a = freedom / 2;
    double x = freedom / (freedom + t * t);
    return x < (a + 1) / (a + 2.5) ? beta_below_mean(x, a, 0.5)
                                   : 1 - beta_below_mean(t * t / (freedom + t * t), 0.5, a);
}

double student_bound(double tail, double freedom)
{
    double low = 0;
    double high = 2;
    while (student_tail(high, freedom) > tail) {
        high *= 2;
    }
    while (high - low > 1e-11 * high) {
        double middle = (low + high) / 2;
        *(student_tail(middle, freedom) > tail ? &low : &high) = middle;
    }
    return high;
}

struct interval welch_interval(struct moments a, struct moments b, double confidence)
{
    double difference = b.mean - a.mean;
    double of_a = moments_variance(a) / (double)a.count;
    double of_b = moments_variance(b) / (double)b.count;
    double variance = of_a + of_b;
    double reach = variance;
    if (variance > 0) {
        double share = of_a / variance;
        double freedom = 1 / (share * share / (double)(a.count - 1) +
                              (1 - share) * (1 - share) / (double)(b.count - 1));
        reach = student_bound(1 - confidence, freedom) * sqrt(variance);
    }
    return (struct interval){difference, difference - reach, difference + reach};
}

struct interval median_interval(double *samples, size_t count, double *confidence)
{
    struct interval interval = {median_of(samples, count), NAN, NAN};
    double wanted = *confidence;
    double n = (double)count;
    double chance = 1;
    *confidence = NAN;
    // How many samples fall below the true median is binomial.
    for (size_t outside = 0; outside < count / 2; outside++) {
        double k = (double)outside;
        chance -= 2 * exp(lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1) - n * M_LN2);
        if (chance < wanted) {
            break;
        }
        interval.low = samples[outside];
        interval.high = samples[count - 1 - outside];
        *confidence = chance;
    }
    return interval;
}
