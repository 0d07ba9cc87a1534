// SPDX-License-Identifier: BSD-3-Clause
// Watches this node by the real clock.
#include "sense/monitor.h"

#include <stdlib.h>

#include "base/host.h"
#include "sense/node/facts.h"
#include "sense/node/watch.h"

struct monitor {
    const struct node *node;
    struct watch *watch;
    double boot_seconds; // since 1970; the date itself may be set back during a run
};

static double now_seconds(const struct monitor *monitor)
{
    return monitor->boot_seconds + host_steady_seconds();
}

struct monitor *monitor_start(const struct node *node, double interval_seconds)
{
    struct monitor *monitor = calloc(1, sizeof *monitor);
    if (!monitor) {
        return NULL;
    }
    monitor->boot_seconds = host_date_seconds() - host_steady_seconds();
    monitor->node = node;
    monitor->watch = watch_start(node, interval_seconds, now_seconds(monitor));
    if (!monitor->watch) {
        free(monitor);
        return NULL;
    }
    return monitor;
}

double monitor_tick(struct monitor *monitor)
{
    return watch_tick(monitor->watch, now_seconds(monitor));
}

void monitor_finish(struct monitor *monitor, struct run *piece)
{
    struct label host = host_name();
    bool has_cpus = watch_finish(monitor->watch, now_seconds(monitor), host.text, piece);
    facts_report(monitor->node, has_cpus, host.text, piece);
    free(monitor);
}
