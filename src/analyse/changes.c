// SPDX-License-Identifier: BSD-3-Clause
// Where a noisy series steps to another level.
// Outliers are smoothed away, PELT (Killick, Fearnhead and Eckley, 2012) proposes steps, and those
// that a t test does not confirm are dropped, the weakest first. All is done on logarithms where
// there are any, since noise grows with the size.
#include "analyse/changes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/statistics.h"

enum { SHORTEST_LEVEL = 2 };
static const double FALSE_ALARMS = 0.005;
// An exact count does not scatter at all, and yet one more in a thousand is no news.
static const double LEAST_NOISE = 0.002;

struct search {
    size_t count;
    double *samples;
    double *sums; // of the samples before each index
    double *work;
    size_t *starts;
    size_t *steps; // with 0 first and `count` last
    size_t step_count;
};

static void transform(const double *samples, struct search *search)
{
    double least = INFINITY;
    double largest = 0;
    for (size_t i = 0; i < search->count; i++) {
        least = fmin(least, samples[i]);
        largest = fmax(largest, fabs(samples[i]));
    }
    for (size_t i = 0; i < search->count; i++) {
        search->samples[i] = least > 0     ? log(samples[i] / least)
                             : largest > 0 ? samples[i] / largest
                                           : 0;
    }
}

// From the distances between neighbours, which few steps and outliers hardly move.
static double noise_of(struct search *search)
{
    for (size_t i = 1; i < search->count; i++) {
        search->work[i - 1] = fabs(search->samples[i] - search->samples[i - 1]);
    }
    return fmax(median_of(search->work, search->count - 1) / (0.6745 * M_SQRT2), LEAST_NOISE);
}

static void smooth_outliers(struct search *search, double noise)
{
    size_t count = search->count;
    memcpy(search->work, search->samples, count * sizeof *search->work);
    for (size_t i = 0; i < count; i++) {
        const double *near = &search->work[i == 0 ? 0 : MIN(i - 1, count - 3)];
        double usual = median_of((double[]){near[0], near[1], near[2]}, 3);
        if (fabs(search->samples[i] - usual) > 4 * noise) {
            search->samples[i] = usual;
        }
        search->sums[i + 1] = search->sums[i] + search->samples[i];
    }
}

// What a level from `start` to `end` takes off the sum of squares.
static double gain_of(const struct search *search, size_t start, size_t end)
{
    double sum = search->sums[end] - search->sums[start];
    return sum * sum / (double)(end - start);
}

static void propose_steps(struct search *search, double penalty)
{
    double *best = search->work;
    size_t *candidates = search->steps;
    size_t candidate_count = 0;
    best[0] = 0;
    for (size_t end = SHORTEST_LEVEL; end <= search->count; end++) {
        if (end == SHORTEST_LEVEL || end >= (size_t)2 * SHORTEST_LEVEL) {
            candidates[candidate_count++] = end - SHORTEST_LEVEL;
        }
        best[end] = -INFINITY;
        size_t kept = 0;
        for (size_t i = 0; i < candidate_count; i++) {
            size_t start = candidates[i];
            double score = best[start] + gain_of(search, start, end) - penalty;
            if (score > best[end]) {
                best[end] = score;
                search->starts[end] = start;
            }
            candidates[kept] = start;
            // Twice the usual margin, since a level cannot start just anywhere.
            kept += end - start < (size_t)2 * SHORTEST_LEVEL || score + 2 * penalty >= best[end];
        }
        candidate_count = kept;
    }
    search->step_count = 1;
    for (size_t at = search->count; at > 0; at = search->starts[at]) {
        search->step_count++;
    }
    for (size_t i = search->step_count, at = search->count; i-- > 0; at = search->starts[at]) {
        search->steps[i] = at;
    }
}

static void confirm_steps(struct search *search)
{
    double squares = 0;
    for (size_t i = 0; i < search->count; i++) {
        squares += search->samples[i] * search->samples[i];
    }
    size_t *steps = search->steps;
    while (search->step_count > 2) {
        double residue = squares - gain_of(search, 0, steps[1]);
        double least = INFINITY;
        size_t weakest = 1;
        for (size_t i = 1; i + 1 < search->step_count; i++) {
            double after = gain_of(search, steps[i], steps[i + 1]);
            double gain = gain_of(search, steps[i - 1], steps[i]) + after -
                          gain_of(search, steps[i - 1], steps[i + 1]);
            residue -= after;
            weakest = gain < least ? i : weakest;
            least = fmin(least, gain);
        }
        double freedom = (double)(search->count - (search->step_count - 1));
        double variance = fmax(residue / freedom, LEAST_NOISE * LEAST_NOISE);
        if (student_tail(sqrt(fmax(least, 0) / variance), freedom) <
            FALSE_ALARMS / (double)search->count) {
            return;
        }
        search->step_count--;
        memmove(&steps[weakest], &steps[weakest + 1],
                (search->step_count - weakest) * sizeof *steps);
    }
}

static bool list_steps(const double *samples, struct search *search, changes *found)
{
    memcpy(search->work, samples, search->count * sizeof *samples);
    const size_t *steps = search->steps;
    double before = median_of(search->work, steps[1]);
    for (size_t i = 1; i + 1 < search->step_count; i++) {
        double after = median_of(search->work + steps[i], steps[i + 1] - steps[i]);
        if (!ARRAY_PUSH(*found, (struct change){steps[i], before, after})) {
            return false;
        }
        before = after;
    }
    return true;
}

bool changes_find(const double *samples, size_t count, changes *found)
{
    if (count < (size_t)2 * SHORTEST_LEVEL) {
        return true;
    }
    double *numbers = calloc(3 * (count + 1), sizeof *numbers);
    size_t *indices = calloc(2 * (count + 1), sizeof *indices);
    bool ok = numbers && indices;
    if (ok) {
        struct search search = {count,
                                numbers,
                                numbers + count + 1,
                                numbers + 2 * (count + 1),
                                indices,
                                indices + count + 1,
                                0};
        transform(samples, &search);
        double noise = noise_of(&search);
        smooth_outliers(&search, noise);
        propose_steps(&search, 3 * log((double)count) * noise * noise);
        confirm_steps(&search);
        ok = list_steps(samples, &search, found);
    }
    free(numbers);
    free(indices);
    return ok;
}
