// SPDX-License-Identifier: BSD-3-Clause
// Measuring the work between a thread's MPI calls, for a trace that the wall clock does not time.
#ifndef WATTIF_PROBE_WORK_H
#define WATTIF_PROBE_WORK_H

#include "probe/threads.h"

void work_attach(const struct handover *handover);

// Around each wrapper, so that none of the probe's own work passes for the program's.
void work_end(enum call next);
void work_begin(void);

// The thread's CPU time from work_begin until `ticks`, which is now.
uint32_t work_so_far_us(struct thread *thread, uint64_t ticks);

// After MPI_Init and before MPI_Finalize, whatever times the trace.
void work_open_window(double ticks_per_ns);
void work_close_window(void);

#endif
