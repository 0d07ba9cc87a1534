// SPDX-License-Identifier: BSD-3-Clause
// The process that enters the first block reports at its exit, also for the children that it
// forked.
#include "probe/block_totals.h"

#include <unistd.h>

#include "probe/guest.h"
#include "sense/blocks.h"

static pid_t reporting_pid; // 0 unless blocks are wanted
static const char *why_unavailable =
    "a process was killed, or called _exit or exec, before it could report its blocks";
static uint64_t total;

static void report(struct run *piece)
{
    const struct guest *guest = guest_get();
    struct scope scope = scope_of_rank(guest->host.text, guest->rank);
    const struct event_list *events = guest_events();
    for (size_t i = 0; i < events_count(events); i++) {
        if (events_are_blocks(events, i) && why_unavailable) {
            run_unavailable(piece, scope, events_name(events, i), why_unavailable);
        } else if (events_are_blocks(events, i)) {
            run_measured(piece, scope, events_name(events, i), (double)total);
        }
    }
}

static bool are_wanted(void)
{
    const struct guest *guest = guest_get();
    const struct event_list *events = guest && guest->orders.names_events ? guest_events() : NULL;
    for (size_t i = 0; events && i < events_count(events); i++) {
        if (events_are_blocks(events, i)) {
            return true;
        }
    }
    return false;
}

// This piece is read only if no later one replaces it.
static void announce(void)
{
    if (are_wanted()) {
        reporting_pid = getpid();
        guest_add_reporter(report);
        guest_write();
    }
}

void block_totals_start(void)
{
    blocks_on_first(announce);
}

void block_totals_finish(void)
{
    if (!reporting_pid) {
        return;
    }
    if (reporting_pid != getpid()) {
        // A child has something to report only if it has outlived that process.
        if (!blocks_were_taken()) {
            return;
        }
        guest_add_reporter(report);
    }
    total = blocks_take();
    why_unavailable = blocks_why_unavailable();
}
