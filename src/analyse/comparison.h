// SPDX-License-Identifier: BSD-3-Clause
// Whether one set of repetitions differs from another.
#ifndef WATTIF_ANALYSE_COMPARISON_H
#define WATTIF_ANALYSE_COMPARISON_H

#include "analyse/repetitions.h"
#include "base/statistics.h"

enum verdict { VERDICT_UNCLEAR, VERDICT_HIGHER, VERDICT_LOWER };
extern const char *const verdict_names[3];

struct difference {
    const char *name;
    double medians[2];
    size_t counts[2];
    enum source source;
    struct interval ratio; // of the second to the first, at 95%
    enum verdict verdict;
    const char *why_unclear; // "" if the samples merely scatter too much
};

// The ratio of the geometric means, by Welch's interval on the logarithms. The samples are sorted.
struct difference compare_samples(double *first, size_t first_count, double *second,
                                  size_t second_count);

struct comparison {
    ARRAY(struct difference) metrics; // of the whole run, that both have; the names are `first`'s
    struct notes notes;
};

// False when memory runs out. The caller clears the zeroed `comparison` in either case.
bool compare_runs(const runs *first, const runs *second, struct comparison *comparison);
void comparison_clear(struct comparison *comparison);

#endif
