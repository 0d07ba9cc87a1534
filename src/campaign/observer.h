// SPDX-License-Identifier: BSD-3-Clause
// What wattif measures from outside the program: its tree of processes, and this host.
#ifndef WATTIF_CAMPAIGN_OBSERVER_H
#define WATTIF_CAMPAIGN_OBSERVER_H

#include "base/process.h"
#include "energy/steward.h"
#include "sense/counters.h"

// The caller sets `events`, and `steward` if it has the host, and zeroes the rest, then calls these
// in order.
struct observer {
    struct event_list *events;
    struct steward *steward;
    struct counters *counters;
    uint64_t *readings; // before and after
};

void observer_start(struct observer *observer, double interval_seconds);
void observer_child(struct observer *observer, pid_t child, const char *why_no_hardware);
double observer_tick(struct observer *observer); // gives the seconds until the next is due
void observer_report_child(struct observer *observer, struct process_end end, int32_t rank,
                           struct run *piece);
void observer_report_host(struct observer *observer, struct run *piece);

// Gives the finished run the reason, if it was to count blocks and no process has reported any.
void observer_explain_blocks(const struct observer *observer, bool has_probe, struct run *run);

#endif
