// SPDX-License-Identifier: BSD-3-Clause
// What wattif measures from outside the program.
#include "campaign/observer.h"

#include <math.h>
#include <stdlib.h>

#include "base/host.h"
#include "record/usage.h"
#include "sense/blocks.h"

void observer_start(struct observer *observer, double interval_seconds)
{
    counters_warm_up();
    if (observer->steward) {
        steward_watch(observer->steward, interval_seconds);
    }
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
    return observer->steward ? steward_tick(observer->steward) : INFINITY;
}

void observer_report_child(struct observer *observer, struct process_end end, int32_t rank,
                           struct run *piece)
{
    struct label host = host_name();
    struct scope scope = scope_of_rank(host.text, rank);
    run_measured(piece, scope, "max_wall_seconds", end.wall_seconds);
    usage_report(&end.usage, 1, piece, scope);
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
    steward_finish(observer->steward, piece);
    observer->steward = NULL;
}

void observer_explain_blocks(const struct observer *observer, bool has_probe, struct run *run)
{
    for (size_t i = 0; i < events_count(observer->events); i++) {
        const char *name = events_name(observer->events, i);
        if (events_are_blocks(observer->events, i) && !run_find(run, WHOLE_RUN, name)) {
            run_unavailable(run, WHOLE_RUN, name,
                            has_probe ? why_no_blocks
                                      : "the probe counts them, and was not loaded");
        }
    }
}
