// SPDX-License-Identifier: BSD-3-Clause
// Timing messages between two ranks.
#ifndef WATTIF_BENCH_CALIBRATE_PAIR_H
#define WATTIF_BENCH_CALIBRATE_PAIR_H

#include "record/timing_mark.h"

// Prints the lines that campaign/calibrate/timings.h reads, each starting with `name`. The other
// rank calls it too, and only the leader prints.
void pair_measure(const char *name, int peer, int is_leader);

#endif
