// SPDX-License-Identifier: BSD-3-Clause
// What the launching wattif asks of the probes. It is a file in the spool.
#ifndef WATTIF_RECORD_ORDERS_H
#define WATTIF_RECORD_ORDERS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/files.h"
#include "base/text.h"

enum { ORDERS_EVENT_BYTES = 4096 };

// What is to be done about energy on each host. Zeroed, nothing.
struct energy_orders {
    char knobs[512];    // "cpu.frequency=2GHz,wait=passive"
    struct path policy; // a live policy's name with its options, or the path of its library
    double max_slowdown;
};

struct orders {
    bool traces;
    bool measures_work; // between the trace's calls, by CPU time and any `trace_event`
    bool names_events;  // the user chose them, and so accepts what reading them costs
    bool counts_ranks;  // false where each rank has a wattif of its own that does
    unsigned domains;
    double interval_seconds;
    // The launching wattif, so that a rank can tell whether it is among its descendants.
    int64_t pid;
    uint64_t pid_started_ticks;
    char events[ORDERS_EVENT_BYTES];
    struct label trace_event;
    struct path sysfs;
    struct energy_orders energy;
};

// False, with errno, if it cannot.
bool orders_write(const struct orders *orders, const char *spool);
bool orders_read(const char *spool, struct orders *orders);

// Whether this is the first process to ask for its host, and must therefore see to its monitor.
bool orders_claim_host(const char *spool);
#define CLAIM_SUFFIX ".claim"

// Fills in `pid` and `pid_started_ticks`.
void orders_sign(struct orders *orders);
bool orders_come_from_ancestor(const struct orders *orders);

#endif
