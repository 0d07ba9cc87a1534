// SPDX-License-Identifier: BSD-3-Clause
// Changes to a job that are made while its trace loads: iterations, and TraceR's directives.
#ifndef WATTIF_WORKLOAD_EDITS_H
#define WATTIF_WORKLOAD_EDITS_H

#include "base/array.h"
#include "base/clock.h"
#include "base/words.h"

enum { EDITS_MOST_ITERATIONS = 1000000000 };

struct size_change {
    uint64_t from_bytes;
    uint64_t to_bytes;
};

struct named_time {
    char *name;
    ps_t duration;
};

// Zeroed, it changes nothing.
struct job_edits {
    uint32_t iterations; // of the loop that the trace marks; 0 is 1

    bool caps_sizes; // M: sizes from `from_bytes` up
    struct size_change size_cap;
    ARRAY(struct size_change) size_swaps; // S

    bool caps_times;   // T
    double time_limit; // nanoseconds for an OTF2 trace, but seconds for a BigSim one
    ps_t capped_ps;

    double speedup;                 // E scale_all; 0 if there is none
    ARRAY(struct named_time) times; // any other E
};

bool edits_is_directive(const char *word);

// Reads the rest of the directive whose first word is `letter`, and enters it in the job that it
// names, or in all of them.
wattif_status edits_read_directive(const char *letter, struct words *words, struct job_edits *jobs,
                                   size_t job_count, wattif_error *err);
bool edits_are_empty(const struct job_edits *edits);
void edits_clear(struct job_edits *edits);

// After M, and after both M and S.
uint64_t edits_capped_size(const struct job_edits *edits, uint64_t bytes);
uint64_t edits_size(const struct job_edits *edits, uint64_t bytes);

// The duration that an E directive gives this name, or NULL.
const ps_t *edits_time_of(const struct job_edits *edits, const char *name);

#endif
