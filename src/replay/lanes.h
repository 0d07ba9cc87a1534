// SPDX-License-Identifier: BSD-3-Clause
// What a job's ranks do over time, and where its critical path runs, in bounded space.
#ifndef WATTIF_REPLAY_LANES_H
#define WATTIF_REPLAY_LANES_H

// Three records are kept at once, each coarser than the last. The first two are given up when they
// outgrow their space.

#include "replay/replay.h"
#include "replay/trail.h"

// Waiting is followed by one state for each wait_cause.
enum { LANE_COMPUTING, LANE_IN_MPI, LANE_WAITING, LANE_STATES = LANE_WAITING + WAIT_CAUSES };

enum lane_detail { LANE_CALLS, LANE_STATES_ONLY, LANE_LOGS };

enum { LANE_STATE_BITS = 3 };

struct lane_interval {
    ps_t start_ps;
    uint64_t bytes;
    uint32_t peer; // one more than the rank at the other end, or that was late; or 0
    uint16_t call;
    uint8_t state;
};

// Numbers of seven bits a byte, the lowest first. Each interval begins where its rank's last one
// ended, and is: the rank; the ticks, shifted by LANE_STATE_BITS, with the state; and for
// LANE_CALLS, unless it computes, the call, peer and bytes.
struct lane_log {
    ps_t tick_ps;
    ARRAY(uint8_t) bytes;
    struct lane_interval *open; // for each rank; NULL once the log is given up
};

struct lanes {
    size_t job;
    uint32_t ranks;
    ps_t end_ps;
    uint32_t last_rank;            // to end
    struct lane_interval *current; // each rank's operation
    struct lane_log logs[LANE_LOGS];
    bool has_call[UINT16_MAX + 1];
    uint32_t ranks_per_row;
    uint32_t rows;
    uint32_t columns;
    double *bins; // by state, row and column: the ranks' time, in columns
    struct trail trail;
};

// Replays a request whose `job` is known to take `end_ps`. The caller destroys *out, even after a
// failure.
wattif_status lanes_record(const struct replay_request *request, size_t job, ps_t end_ps,
                           struct lanes **out, wattif_error *err);
void lanes_destroy(struct lanes *lanes);

// The engine's part; ranks count within the job. A rank begins an operation; or has spent a
// part of the one that it is in waiting for `late_rank`.
void lanes_on_op(struct lanes *lanes, uint32_t rank, const struct op *op, ps_t time);
void lanes_on_wait(struct lanes *lanes, uint32_t rank, enum wait_cause cause, uint32_t late_rank,
                   ps_t start, ps_t end);

#endif
