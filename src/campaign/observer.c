// SPDX-License-Identifier: BSD-3-Clause
// What wattif measures from outside the program.
#include "campaign/observer.h"

#include <math.h>
#include <stdlib.h>

#include "base/host.h"

void observer_start(struct observer *observer, bool watches_host, double interval_seconds)
{
    counters_warm_up();
    observer->monitor = watches_host ? monitor_start(host_sysfs(), interval_seconds) : NULL;
}

void observer_child(struct observer *observer, pid_t child, const char *why_no_hardware)
{
    observer->counters =
        counters_open(observer->events, (struct counting){COUNT_CHILD, child, why_no_hardware});
    if (observer->counters) {
        observer->readings =
            calloc(2 * counters_width(observer->counters) + 1, sizeof *observer->readings);
    }
    if (observer->readings) {
        counters_read(observer->counters, observer->readings);
    }
}

double observer_tick(struct observer *observer)
{
    return observer->monitor ? monitor_tick(observer->monitor) : INFINITY;
}

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

void observer_report_child(struct observer *observer, struct process_end end, int32_t rank,
                           struct run *piece)
{
    struct label host = host_name();
    struct scope scope = scope_of_rank(host.text, rank);
    run_measured(piece, scope, "max_wall_seconds", end.wall_seconds);
    run_measured(piece, scope, "cpu_seconds",
                 seconds_of(end.usage.ru_utime) + seconds_of(end.usage.ru_stime));
    run_measured(piece, scope, "user_seconds", seconds_of(end.usage.ru_utime));
    run_measured(piece, scope, "system_seconds", seconds_of(end.usage.ru_stime));
    run_measured(piece, scope, "max_rss_bytes", 1024 * (double)end.usage.ru_maxrss);
    if (observer->readings) {
        size_t width = counters_width(observer->counters);
        uint64_t *after = observer->readings + width;
        counters_read(observer->counters, after);
        for (size_t i = 0; i < width; i++) {
            after[i] -= observer->readings[i];
        }
        counters_report(observer->counters, after, piece, scope, "");
    }
    free(observer->readings);
    counters_close(observer->counters);
}

void observer_report_host(struct observer *observer, struct run *piece)
{
    if (observer->monitor) {
        monitor_finish(observer->monitor, piece);
    }
}
