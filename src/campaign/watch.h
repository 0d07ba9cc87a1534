// SPDX-License-Identifier: BSD-3-Clause
// What wattif measures from outside the program: its tree of processes, and this host.
#ifndef WATTIF_CAMPAIGN_WATCH_H
#define WATTIF_CAMPAIGN_WATCH_H

#include "base/process.h"
#include "sense/counters.h"
#include "sense/monitor.h"

// The caller sets `events` and zeroes the rest, then calls these in order.
struct watch {
    struct event_list *events;
    struct monitor *monitor;
    struct counters *counters;
    uint64_t *readings; // before and after
};

void watch_start(struct watch *watch, bool watches_host, double interval_seconds);
void watch_child(struct watch *watch, pid_t child, const char *why_no_hardware);
double watch_tick(struct watch *watch); // gives the seconds until the next is due
void watch_report_child(struct watch *watch, struct process_end end, int32_t rank, struct run *piece);
void watch_report_host(struct watch *watch, struct run *piece);

#endif
