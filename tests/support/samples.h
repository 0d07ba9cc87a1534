// SPDX-License-Identifier: BSD-3-Clause
// Seeded noise for tests of statistics.
#ifndef WATTIF_TESTS_SUPPORT_SAMPLES_H
#define WATTIF_TESTS_SUPPORT_SAMPLES_H

#include <math.h>

#include "base/random.h"

static inline double uniform(struct random *random)
{
    return ((double)(random_next(random) >> 11) + 0.5) * 0x1p-53;
}

static inline double normal(struct random *random)
{
    double radius = sqrt(-2 * log(uniform(random)));
    return radius * cos(2 * M_PI * uniform(random));
}

#endif
