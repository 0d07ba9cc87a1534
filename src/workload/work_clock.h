// SPDX-License-Identifier: BSD-3-Clause
// What timed the computing between a trace's MPI calls.
#ifndef WATTIF_WORKLOAD_WORK_CLOCK_H
#define WATTIF_WORKLOAD_WORK_CLOCK_H

#include <string.h>

#include "base/text.h"

#define WORK_CLOCK_WALL "wall"
#define WORK_CLOCK_CPU "cpu"

// Zeroed, it is the wall clock.
struct work_clock {
    struct label name; // WORK_CLOCK_CPU, or an event's
    // Before a trace is written this may be 0. All its work is then taken to need `quiet_seconds`,
    // if it has `quiet_ranks` too, and else the CPU time that it had.
    double per_second;
    double quiet_seconds;
    double quiet_ranks;
    struct label origin;      // of a counter's rate
    bool has_untimed_threads; // that computed beside those that called MPI
};

static inline bool work_clock_is_wall(const struct work_clock *clock)
{
    return !*clock->name.text;
}

static inline bool work_clock_is_cpu(const struct work_clock *clock)
{
    return strcmp(clock->name.text, WORK_CLOCK_CPU) == 0;
}

static inline bool work_clock_is_counter(const struct work_clock *clock)
{
    return !work_clock_is_wall(clock) && !work_clock_is_cpu(clock);
}

static inline const char *work_clock_name(const struct work_clock *clock)
{
    return work_clock_is_wall(clock) ? WORK_CLOCK_WALL : clock->name.text;
}

#define WORK_CLOCK_THREADS_WARNING \
    "the ranks computed in threads that call no MPI; only the calling thread's share is timed, " \
    "which suits evenly divided work with OMP_WAIT_POLICY=passive"

// "CPU time", or "blocks at 2.1e+08 a second, " and the origin.
struct label work_clock_describe(const struct work_clock *clock);

// The same clock with a machine's rate, if that has one and the clock is a counter.
struct work_clock work_clock_at(struct work_clock clock, double per_second);

// How much faster the computing is at that rate than in the trace.
static inline double work_clock_speed(const struct work_clock *clock, double per_second)
{
    return per_second > 0 && work_clock_is_counter(clock) ? per_second / clock->per_second : 1;
}

#endif
