// SPDX-License-Identifier: BSD-3-Clause
// Whether noise shifts a measurement, from the totals of quiet and of noisy runs.
#ifndef WATTIF_ANALYSE_NOISE_VERDICT_H
#define WATTIF_ANALYSE_NOISE_VERDICT_H

#include <stdbool.h>

#include "base/statistics.h"

// Best first.
enum noise_verdict {
    NOISE_RESILIENT, // the shift's whole interval is within the tolerance
    NOISE_UNDECIDED,
    NOISE_SENSITIVE, // it is wholly outside
    NOISE_TOO_FEW_RUNS,
    NOISE_CONSTANT, // always 0, or the same whatever the problem
    NOISE_WRAPPED,
    NOISE_VERDICTS,
};
extern const char *const noise_verdict_names[NOISE_VERDICTS];

enum { NOISE_LEAST_RUNS = 2, NOISE_MOST_FURTHER_RUNS = 100000 };

// One total for each run. Zeroed, it has none.
struct noise_totals {
    struct moments plain;
    struct moments logarithms; // of those above 0
};

void noise_totals_add(struct noise_totals *totals, double total);

// What is not known is NAN.
struct noise_judgement {
    enum noise_verdict verdict;
    struct interval shift; // noisy / quiet, at 95%
    double quiet_scatter;  // coefficients of variation
    double noisy_scatter;
    size_t quiet_runs;
    size_t noisy_runs;
    size_t further_runs; // of each kind, that would decide it if shift and scatter stay the same
    bool is_exact;       // every run gave the same total
};

// `tolerance` is a share. If the worst of several judgements will be reported, `comparisons` says
// of how many, and each needs that much more evidence to be sensitive (Bonferroni).
struct noise_judgement noise_judge(struct noise_totals quiet, struct noise_totals noisy,
                                   double tolerance, size_t comparisons);

// By verdict, then by the runs it needs, then by how far its interval reaches.
bool noise_is_worse(const struct noise_judgement *a, const struct noise_judgement *b);

#endif
