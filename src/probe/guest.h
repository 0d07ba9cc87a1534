// SPDX-License-Identifier: BSD-3-Clause
// What the preloaded library knows of the process it is in, for all that measures there.
#ifndef WATTIF_PROBE_GUEST_H
#define WATTIF_PROBE_GUEST_H

#include "record/orders.h"
#include "record/run.h"
#include "sense/counters.h"

struct guest {
    const char *spool;
    struct orders orders;
    struct label host;
    int32_t rank; // SCOPE_ALL until MPI says otherwise, unless a launcher has
};

// NULL if no wattif is measuring. Any thread may call these; none prints or changes errno.
struct guest *guest_get(void);

// The events to count, resolved on first use. NULL if that failed.
const struct event_list *guest_events(void);

// The calling thread's counters, opened on first use. They are stopped when it exits, and last as
// long as the process. NULL if there are none.
struct counters *guest_thread_counters(void);

// `report` will add its values to the process's piece, each time that is written: at exit, and at
// guest_write. A forked child starts with no reporters.
void guest_add_reporter(void (*report)(struct run *piece));
void guest_write(void);

#endif
