// SPDX-License-Identifier: BSD-3-Clause
// Counting events in a thread, a process or a child.
#ifndef WATTIF_SENSE_COUNTERS_H
#define WATTIF_SENSE_COUNTERS_H

// Counters run from their opening, and a reading is an array of words. Word by word, the
// difference of two readings is a reading, and so is a sum of differences.

#include <stdint.h>
#include <sys/types.h>

#include "base/text.h"
#include "record/run.h"
#include "sense/events.h"

enum counted {
    COUNT_THREAD,  // the caller alone
    COUNT_PROCESS, // the caller, and all threads and children that it starts from now on
    COUNT_CHILD,   // a child from its next exec, and all that it starts
};

struct counting {
    enum counted target;
    pid_t child;
    // If not NULL, events that need a hardware counter are left unavailable for this reason.
    const char *why_no_hardware;
};

struct counters;

// The first counter that anyone opens after a quiet second takes the kernel 5 to 20 ms. This opens
// one and closes it, so that the wait does not fall into a measurement.
void counters_warm_up(void);

// NULL only when memory runs out: an event that does not open is reported as unavailable.
// `events` must outlive it. Its descriptors close on exec.
struct counters *counters_open(const struct event_list *events, struct counting counting);
// Gives up the descriptors; safe in a forked child. It can then report, but no longer be read.
void counters_stop(struct counters *counters);
void counters_close(struct counters *counters); // accepts NULL

// The words in a reading; 0 if nothing counts.
size_t counters_width(const struct counters *counters);
// It allocates nothing, touches no new page after the first time, and keeps errno. Any thread may
// call it, but only the counted one is fast.
void counters_read(struct counters *counters, uint64_t *reading);

struct count {
    double number; // NAN if it is unavailable
    enum source source;
    struct label note; // why it is unavailable or only an estimate
};

// Of the event with that index. Read a child after waiting for it, or its switches may be missing.
struct count counters_count(const struct counters *counters, const uint64_t *reading, size_t index);

// Sets a value for each event, named as it was asked for with `suffix` after it. Blocks are left
// out unless they are a thread's, since each process reports its own (probe/block_totals.h).
void counters_report(const struct counters *counters, const uint64_t *reading, struct run *run,
                     struct scope scope, const char *suffix);

// Adds ratios such as `ipc` to every scope that has the counts for them.
void counters_derive(struct run *run);

#endif
