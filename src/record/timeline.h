// SPDX-License-Identifier: BSD-3-Clause
// Puts the clocks of a job's hosts on one time line, from what the ranks recorded anyway.
#ifndef WATTIF_RECORD_TIMELINE_H
#define WATTIF_RECORD_TIMELINE_H

#include "record/jobs.h"

struct host_clock {
    const char *host; // points into the job
    bool uses_counter;
    uint64_t origin_ticks;
    int64_t origin_ns;
    double ns_per_tick;
};

struct timeline {
    ARRAY(struct host_clock) clocks;
    uint32_t *clock_of_rank; // 0 for a rank that left no file
    uint64_t start_wall_ns;  // the date of time 0, which no record precedes
};

// The caller clears the zeroed `timeline`, also when this returns false for lack of memory.
bool timeline_build(const struct spool_job *job, struct timeline *timeline);
void timeline_clear(struct timeline *timeline);

static inline int64_t timeline_ns(const struct host_clock *clock, uint64_t ticks)
{
    // Nine years. Only a damaged record is further off, and sums of such times must not overflow.
    const double most_ns = 0x1p58;
    double elapsed_ns = (double)(int64_t)(ticks - clock->origin_ticks) * clock->ns_per_tick;
    return clock->origin_ns + (int64_t)MAX(-most_ns, MIN(elapsed_ns, most_ns));
}

#endif
