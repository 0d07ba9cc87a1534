// SPDX-License-Identifier: BSD-3-Clause
// NORC's figures: deviation, susceptibility, relative resilience and the cut-off.
#include "analyse/noise_scores.h"

#include <math.h>
#include <stdlib.h>

// A smaller share of a number is left of subtracting its equal, as when two runs deviate alike.
static const double ROUNDING = 1e-12;

static double difference(double larger, double smaller)
{
    return larger - smaller <= ROUNDING * larger ? 0 : larger - smaller;
}

void noise_deviations_add(struct noise_deviations *sums, struct noise_deviations more)
{
    sums->weight += more.weight;
    sums->sum += more.sum;
    sums->squares += more.squares;
}

struct noise_score noise_score_of(const struct noise_deviations sides[NOISE_SIDES])
{
    struct noise_score score = {.deviation = INFINITY, .susceptibility = INFINITY};
    for (int side = 0; side < NOISE_SIDES; side++) {
        double weight = sides[side].weight;
        double mean = score.mean[side] = weight > 0 ? sides[side].sum / weight : NAN;
        score.variance[side] =
            weight > 0 ? difference(sides[side].squares / weight, mean * mean) : NAN;
    }
    double spread = sqrt(score.variance[NOISE_NOISY] + score.variance[NOISE_QUIET]);
    if (!isnan(spread)) {
        score.deviation = fmax(score.mean[NOISE_NOISY], score.mean[NOISE_QUIET]);
        double gap =
            difference(score.deviation, fmin(score.mean[NOISE_NOISY], score.mean[NOISE_QUIET]));
        score.susceptibility = gap == 0 ? 0 : spread > 0 ? gap / spread : INFINITY;
    }
    return score;
}

// Ties keep the order in which the scores came.
static int by_resilience(const void *a, const void *b)
{
    const struct noise_score *x = *(struct noise_score *const *)a;
    const struct noise_score *y = *(struct noise_score *const *)b;
    double first = fmax(x->resilience, 0);
    double second = fmax(y->resilience, 0);
    if (first != second) {
        return first > second ? -1 : 1;
    }
    return (x->rank > y->rank) - (x->rank < y->rank);
}

size_t noise_cutoff(struct noise_score *const *sorted, size_t count)
{
    if (count < 3 || sorted[0]->resilience == sorted[count - 1]->resilience) {
        return count;
    }
    double last = sorted[count - 1]->resilience;
    double above = 1e-12; // less is rounding
    double below = -above;
    size_t highest = 0;
    size_t lowest = count;
    for (size_t i = 1; i + 1 < count; i++) {
        double chord = 1 - (double)i / (double)(count - 1);
        double height = (sorted[i]->resilience - last) / (sorted[0]->resilience - last) - chord;
        if (height > above) {
            above = height;
            highest = i + 1;
        } else if (height < below) {
            below = height;
            lowest = i + 1;
        }
    }
    return highest ? highest : lowest;
}

void noise_scores_compare(struct noise_score **scores, size_t count)
{
    double least_d = INFINITY;
    double least_s = INFINITY;
    double most_d = 0;
    double most_s = 0;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(scores[i]->susceptibility)) {
            least_d = fmin(least_d, scores[i]->deviation);
            most_d = fmax(most_d, scores[i]->deviation);
            least_s = fmin(least_s, scores[i]->susceptibility);
            most_s = fmax(most_s, scores[i]->susceptibility);
        }
    }
    bool is_defined = most_d > 0 && most_s > 0;
    double weight = is_defined && least_d > 0 ? fmin(1, least_s / most_s / (least_d / most_d)) : 1;
    size_t scored = 0;
    for (size_t i = 0; i < count; i++) {
        struct noise_score *score = scores[i];
        score->weight = weight;
        score->resilience = NAN;
        score->rank = i;
        if (is_defined && isfinite(score->susceptibility)) {
            score->resilience = 1 / ((1 + score->deviation / most_d) *
                                     (1 + weight * score->susceptibility / most_s));
            scored++;
        }
    }
    qsort(scores, count, sizeof *scores, by_resilience);
    size_t cutoff = noise_cutoff(scores, scored);
    for (size_t i = 0; i < count; i++) {
        scores[i]->rank = i + 1;
        scores[i]->makes_cutoff = i < cutoff;
    }
}
