// SPDX-License-Identifier: BSD-3-Clause
// The circle method for tournaments, and limits that a faulty node cannot move.
#include "bench/link_verdict.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/statistics.h"

// Latency differs more among healthy links, since some cross more switches.
static const double LEAST_LATENCY_FACTOR = 2;
static const double LEAST_BANDWIDTH_FACTOR = 4.0 / 3;
static const double DEVIATIONS = 4;
// Of a normal distribution, from its lower quartile to its median.
static const double QUARTILE_DEVIATIONS = 0.6745;

// An even number of ends has one at the circle's centre.
static int circle_of(int ends)
{
    return ends % 2 ? ends : ends - 1;
}

int tournament_rounds(int ends)
{
    return MIN(circle_of(ends), LINKS_MOST_ROUNDS);
}

int tournament_partner(int ends, int round, int end)
{
    int circle = circle_of(ends);
    int pivot = (int)((int64_t)round * circle / tournament_rounds(ends));
    if (end == circle) {
        return pivot;
    }
    if (end == pivot) {
        return circle < ends ? circle : NO_PARTNER;
    }
    return (2 * pivot - end + circle) % circle;
}

// `costs` are logarithms, and higher is worse. One faulty node spoils all of its links, which among
// few nodes are most. So that many of the worst are set aside, and the scatter is taken from the
// better side of the median.
static void find_limit(double *costs, size_t count, int ends, double least_factor, double *typical,
                       double *limit)
{
    size_t spoilt = MIN(CEIL_DIV(2 * count, (size_t)ends), count - 1);
    double middle = count > 1 ? (double)(count - spoilt - 1) / (double)(count - 1) / 2 : 0;
    double median = quantile_of(costs, count, middle);
    double deviation = (median - quantile_of(costs, count, middle / 2)) / QUARTILE_DEVIATIONS;
    // Links of two kinds, near and far, look like a wide scatter, which must not excuse everything.
    double margin = fmin(fmax(DEVIATIONS * deviation, log(least_factor)), 2 * log(least_factor));
    *typical = exp(median);
    *limit = exp(median + margin);
}

bool links_find_norm(const struct link *links, size_t count, int ends, struct link_norm *norm)
{
    double *costs = calloc(count, sizeof *costs);
    if (!costs) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        costs[i] = log(links[i].latency_seconds);
    }
    find_limit(costs, count, ends, LEAST_LATENCY_FACTOR, &norm->typical.latency_seconds,
               &norm->most_latency_seconds);
    for (size_t i = 0; i < count; i++) {
        costs[i] = -log(links[i].bytes_per_second);
    }
    double typical_byte_seconds;
    double most_byte_seconds;
    find_limit(costs, count, ends, LEAST_BANDWIDTH_FACTOR, &typical_byte_seconds,
               &most_byte_seconds);
    norm->typical.bytes_per_second = 1 / typical_byte_seconds;
    norm->least_bytes_per_second = 1 / most_byte_seconds;
    free(costs);
    return true;
}

bool link_is_slow(const struct link *link, const struct link_norm *norm)
{
    return link->latency_seconds > norm->most_latency_seconds ||
           link->bytes_per_second < norm->least_bytes_per_second;
}

bool links_blame_end(const struct link *links, size_t count, const struct link_norm *norm, int end)
{
    size_t slow = 0;
    for (size_t i = 0; i < count; i++) {
        if (links[i].ends[0] == end || links[i].ends[1] == end) {
            if (!link_is_slow(&links[i], norm)) {
                return false;
            }
            slow++;
        }
    }
    return slow > 1;
}
