// SPDX-License-Identifier: BSD-3-Clause
// Where one job's time went in a replay: its critical path, and who waited for whom.
#ifndef WATTIF_REPLAY_ACCOUNT_H
#define WATTIF_REPLAY_ACCOUNT_H

#include <stdbool.h>
#include <stddef.h>

#include "base/clock.h"

enum path_part {
    PATH_COMPUTATION,
    PATH_LATENCY,
    PATH_BANDWIDTH,
    PATH_CONTENTION,
    PATH_OVERHEAD,
    PATH_NOISE,
    PATH_UNMODELLED,
    PATH_PARTS
};

// The chain of work and messages that decided when something happened. The parts sum to `end_ps`.
struct critical_path {
    ps_t end_ps;
    ps_t parts[PATH_PARTS];
    uint32_t mark; // its last on the trail, in a replay that keeps lanes
};

enum wait_cause { WAIT_LATE_SENDER, WAIT_LATE_RECEIVER, WAIT_COLLECTIVE, WAIT_CAUSES };

// Summed over the ranks that waited, which could overflow picoseconds.
struct waiting {
    double seconds[WAIT_CAUSES];
};

// The numbers of workload_ops.name, and one more for what is in no region.
enum { ACCOUNT_NO_REGION = UINT16_MAX + 1, ACCOUNT_NAMES };

// The caller sets `job` and zeroes the rest, which one replay fills in.
struct account {
    size_t job;
    struct critical_path critical;
    ps_t *work_ps;             // each rank's computation, without noise
    struct waiting *by_rank;   // that was late
    struct waiting *by_region; // in which the late rank had last computed
    struct waiting *by_call;   // that waited
    bool has_collectives;
    bool exceeds_eager_limit;
};

void account_clear(struct account *account);

#endif
