// SPDX-License-Identifier: BSD-3-Clause
// The law by which a metric grows or falls with a parameter.
#ifndef WATTIF_ANALYSE_SCALING_H
#define WATTIF_ANALYSE_SCALING_H

#include "base/text.h"

enum { SCALING_LEAST_POINTS = 4, LAW_MOST_TERMS = 3 };

// coefficient * x^(numerator / denominator) * log2(x)^logs
struct term {
    int numerator;
    int denominator;
    int logs;
    double coefficient;
};

// A sum. The constant, if there is one, comes first.
struct law {
    struct term terms[LAW_MOST_TERMS];
    size_t term_count;
    double error_share; // the mean relative error at a point that was left out of the fit
};

struct scaling_point {
    double x;
    double y;
};

struct scaling {
    struct law best;
    struct law rival; // of another shape, that the data do not rule out; else it has no terms
};

// The points have different x. `noise_share` is the relative standard error of a y, or NAN if it is
// not known. False if there are too few points, or an x or y is not above 0.
bool scaling_fit(const struct scaling_point *points, size_t count, double noise_share,
                 struct scaling *scaling);

bool law_is_poor(const struct law *law); // its error is too large to rely on it
// As "0.12 + 3.1e-9 n log n".
struct label law_text(const struct law *law, const char *x);
// Without its numbers, as "n log n" or "constant".
struct label law_shape(const struct law *law, const char *x);

#endif
