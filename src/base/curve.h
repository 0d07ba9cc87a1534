// SPDX-License-Identifier: BSD-3-Clause
// A factor that depends on a size, given at a few sizes.
#ifndef WATTIF_BASE_CURVE_H
#define WATTIF_BASE_CURVE_H

#include <stdint.h>

#include "base/text.h"

enum { CURVE_MOST_POINTS = 24 };

// Zeroed, it is 1 everywhere.
struct curve {
    uint32_t count;
    struct curve_point {
        double bytes; // rising
        double factor;
    } points[CURVE_MOST_POINTS];
};

// Reads "1KiB=0.4 64KiB=0.9", with spaces or commas between the points.
wattif_status curve_parse(const char *text, double least, double most, struct curve *curve,
                          wattif_error *err);

// The size divided by its factor. That is linear between two points; beyond the first and the
// last, the factor stays the same.
double curve_divide(const struct curve *curve, double bytes);

#endif
