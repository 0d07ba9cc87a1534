// SPDX-License-Identifier: BSD-3-Clause
// Small replays, for the harnesses whose inputs end up in one.
#ifndef WATTIF_TESTS_FUZZ_REPLAYS_H
#define WATTIF_TESTS_FUZZ_REPLAYS_H

#include "fuzz/harness.h"
#include "replay/replay.h"

enum { SMALL_RANKS = 8 };

struct machine machine_of(const char *yaml);

// A halo exchange and an allreduce, of SMALL_RANKS each.
struct workload *const *small_jobs(void);

// Replays in the flow model, and then packet by packet if those are few. What the request leaves
// out is filled in: the small jobs, and a dragonfly of 72 cores with a power model.
wattif_status replay_small(struct replay_request request, wattif_error *err);

// Builds the machine, and replays the small jobs on it unless it is large.
wattif_status replay_on(const struct machine *machine, wattif_error *err);

#endif
