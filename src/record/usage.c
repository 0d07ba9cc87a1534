// SPDX-License-Identifier: BSD-3-Clause
// What the kernel has accounted to processes, as a run's values.
#include "record/usage.h"

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

void usage_report(const struct rusage *usages, size_t count, struct run *run, struct scope scope)
{
    double user_seconds = 0;
    double system_seconds = 0;
    long largest_kib = 0;
    for (size_t i = 0; i < count; i++) {
        user_seconds += seconds_of(usages[i].ru_utime);
        system_seconds += seconds_of(usages[i].ru_stime);
        largest_kib = MAX(largest_kib, usages[i].ru_maxrss);
    }
    run_measured(run, scope, "cpu_seconds", user_seconds + system_seconds);
    run_measured(run, scope, "user_seconds", user_seconds);
    run_measured(run, scope, "system_seconds", system_seconds);
    run_measured(run, scope, "max_rss_bytes", 1024 * (double)largest_kib);
}
