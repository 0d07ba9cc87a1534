// SPDX-License-Identifier: BSD-3-Clause
// The log of decisions, and the timeline that goes to the preloaded library if the process has it.
#include <string.h>

#include "share/hypervisor.h"
#include "share/timeline.h"

#pragma weak wattif_timeline_table_1
#define TABLE (&wattif_timeline_table_1)

static wattif_share_entry *entry_of(wattif_share *share, uint64_t number)
{
    return &share->log[number % SHARE_LOG_ENTRIES];
}

void share_log(wattif_share *share, int moves, int refused, const char *reason)
{
    // A policy that is refused at every turn must not flush the log.
    if (moves == 0 && (refused == 0 || entry_of(share, share->log_count)->refused == refused)) {
        return;
    }
    wattif_share_entry *entry = entry_of(share, ++share->log_count);
    *entry = (wattif_share_entry){share->log_count, share->now.seconds, moves, refused, ""};
    memcpy(entry->reason, reason, strnlen(reason, sizeof entry->reason - 1));
}

size_t wattif_share_log(wattif_share *share, uint64_t after, wattif_share_entry *entries,
                        size_t room)
{
    if (share_lock(share, NULL) != WATTIF_OK) {
        return 0;
    }
    if (share->log_count > SHARE_LOG_ENTRIES && after < share->log_count - SHARE_LOG_ENTRIES) {
        after = share->log_count - SHARE_LOG_ENTRIES;
    }
    size_t count = 0;
    while (count < room && after < share->log_count) {
        entries[count++] = *entry_of(share, ++after);
    }
    pthread_mutex_unlock(&share->lock);
    return count;
}

// A caller's clock may be a simulation's, whose times are not the run's.
void share_timeline_open(wattif_share *share)
{
    share->timeline = TABLE && !share->options.clock_seconds ? TABLE->open() : NULL;
}

void share_timeline_hold(wattif_share *share, int worker, const char *reason)
{
    if (share->timeline) {
        int owner = share->workers[worker].view.owner;
        TABLE->hold(share->timeline, worker,
                    owner == WATTIF_PARKED ? "parked" : share->contexts[owner].name, reason);
    }
}

void share_timeline_close(wattif_share *share)
{
    if (share->timeline) {
        TABLE->close(share->timeline);
    }
}
