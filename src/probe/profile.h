// SPDX-License-Identifier: BSD-3-Clause
// The rank's profile: its threads' tallies, as values.
#ifndef WATTIF_PROBE_PROFILE_H
#define WATTIF_PROBE_PROFILE_H

#include "probe/calls.h"

// In ticks. The window is from the end of MPI_Init to the start of MPI_Finalize.
void profile_open_window(const struct spool_function *functions, uint64_t now);
void profile_close_window(uint64_t now);
void profile_finish(void);

rank_reporter profile_report;

#endif
