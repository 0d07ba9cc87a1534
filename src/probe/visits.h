// SPDX-License-Identifier: BSD-3-Clause
// Records visits to the program's named regions among a thread's MPI calls.
#ifndef WATTIF_PROBE_VISITS_H
#define WATTIF_PROBE_VISITS_H

#include "probe/calls.h"

void visits_attach(struct handover *handover);

// After MPI_Init and before MPI_Finalize. Once closed, no region touches any thread's buffer.
void visits_open_window(double ticks_per_ns);
void visits_close_window(void);

#endif
