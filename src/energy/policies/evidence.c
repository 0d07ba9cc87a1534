// SPDX-License-Identifier: BSD-3-Clause
// Compares two running means by Student's test.
#include "energy/policies/evidence.h"

#include <math.h>

void evidence_add(struct evidence *evidence, bool is_low, double number)
{
    if (isfinite(number)) {
        moments_add(is_low ? &evidence->low : &evidence->full, number);
    }
}

struct drop evidence_drop(const struct evidence *evidence, double resolution)
{
    struct moments full = evidence->full;
    struct moments low = evidence->low;
    double freedom = (double)(full.count + low.count) - 2;
    if (full.count < 1 || low.count < 1 || freedom < 1) {
        return (struct drop){NAN, NAN, NAN};
    }
    // Near Student's quantile for 99% from three degrees of freedom on, and bolder below.
    double errors = 2.3 + 6 / freedom;
    double variance = (full.squares + low.squares) / freedom;
    double margin =
        errors * sqrt(variance * (1 / (double)full.count + 1 / (double)low.count)) + resolution;
    double likely = full.mean - low.mean;
    return (struct drop){likely - margin, likely, likely + margin};
}
