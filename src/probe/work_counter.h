// SPDX-License-Identifier: BSD-3-Clause
// The counter that times a trace, for each thread that calls MPI.
#ifndef WATTIF_PROBE_WORK_COUNTER_H
#define WATTIF_PROBE_WORK_COUNTER_H

#include "probe/guest.h"

// The calling thread's count so far. Blocks read 0 until the first is entered, unless `is_last`.
struct count work_counter_read(bool is_last);

#endif
