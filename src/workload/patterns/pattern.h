// SPDX-License-Identifier: BSD-3-Clause
// Synthetic workloads, such as halo3d:ranks=512,bytes=256KiB, which need no trace.
#ifndef WATTIF_WORKLOAD_PATTERNS_PATTERN_H
#define WATTIF_WORKLOAD_PATTERNS_PATTERN_H

#include "base/settings.h"
#include "workload/workload.h"

struct pattern;

// Step `step` of a rank's iteration `iteration`.
struct pattern_moment {
    uint32_t rank;
    uint32_t iteration;
    uint32_t step;
};

struct pattern_kind {
    const char *name;
    const char *summary;
    const char *keys;    // the options it takes, besides those that all do
    uint32_t dimensions; // of its grid; 0 if it has none
    // Checks the options, and says how many steps and requests an iteration has.
    wattif_status (*prepare)(struct pattern *pattern, wattif_error *err);
    struct op (*op)(const struct pattern *pattern, struct pattern_moment at);
};

extern const struct pattern_kind *const pattern_kinds[];
extern const size_t pattern_kind_count;
extern const struct settings pattern_settings;

// Whether `word` is meant as a pattern, even a misspelt one. An existing path never is.
bool pattern_is_meant(const char *word);

// Its size depends on neither the ranks nor the iterations.
wattif_status pattern_create(const char *word, struct workload **out, wattif_error *err);

#endif
