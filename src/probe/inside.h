// SPDX-License-Identifier: BSD-3-Clause
// Counting events and CPU time inside MPI calls, for as long as that is wanted or cheap.
#ifndef WATTIF_PROBE_INSIDE_H
#define WATTIF_PROBE_INSIDE_H

#include "probe/guest.h"

// Call once, where guest_get is not NULL.
void inside_start(void);
// Once it has been started and is false, it stays false.
bool inside_is_counting(void);

// Whether the calling thread's count has begun with this call, and inside_leave must follow.
bool inside_enter(void);
void inside_leave(void);

// Takes in what the calling thread has counted of a call that it is still in.
void inside_catch_up(void);
// The sums over all threads, or why there are none.
void inside_report(struct run *piece, struct scope scope);
void inside_report_unavailable(struct run *piece, struct scope scope, const char *reason);

#endif
