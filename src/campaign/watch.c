// SPDX-License-Identifier: BSD-3-Clause
// What wattif measures from outside the program.
#include "campaign/watch.h"

#include <math.h>
#include <stdlib.h>

#include "base/host.h"

void watch_start(struct watch *watch, bool watches_host, double interval_seconds)
{
    watch->monitor = watches_host ? monitor_start(host_sysfs(), interval_seconds) : NULL;
}

void watch_child(struct watch *watch, pid_t child, const char *why_no_hardware)
{
    watch->counters = counters_open(watch->events, (struct counting){COUNT_CHILD, child, why_no_hardware});
    if (watch->counters) {
        watch->readings = calloc(2 * counters_width(watch->counters) + 1, sizeof *watch->readings);
    }
    if (watch->readings) {
        counters_read(watch->counters, watch->readings);
    }
}

double watch_tick(struct watch *watch)
{
    return watch->monitor ? monitor_tick(watch->monitor) : INFINITY;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

void watch_report_child(struct watch *watch, struct process_end end, int32_t rank, struct run *piece)
{
    struct label host = host_name();
    struct scope scope = scope_of_rank(host.text, rank);
    run_measured(piece, scope, "max_wall_seconds", end.wall_seconds);
    run_measured(piece, scope, "cpu_seconds", seconds_of(end.usage.ru_utime) + seconds_of(end.usage.ru_stime));
    run_measured(piece, scope, "user_seconds", seconds_of(end.usage.ru_utime));
    run_measured(piece, scope, "system_seconds", seconds_of(end.usage.ru_stime));
    run_measured(piece, scope, "max_rss_bytes", 1024 * (double)end.usage.ru_maxrss);
    if (watch->readings) {
        size_t width = counters_width(watch->counters);
        uint64_t *after = watch->readings + width;
        counters_read(watch->counters, after);
        for (size_t i = 0; i < width; i++) {
            after[i] -= watch->readings[i];
        }
        counters_report(watch->counters, after, piece, scope, "");
    }
    free(watch->readings);
    counters_close(watch->counters);
}

void watch_report_host(struct watch *watch, struct run *piece)
{
    if (watch->monitor) {
        monitor_finish(watch->monitor, piece);
    }
}
