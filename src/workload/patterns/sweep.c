// SPDX-License-Identifier: BSD-3-Clause
// A wavefront over a plane: wait for the two neighbours upstream, compute, send downstream.
#include "workload/patterns/steps.h"

// Each phase but the computing has a step for each dimension.
enum { RECEIVE = 0, AWAIT_RECEIVE = 2, SEND = 4, AWAIT_SEND = 6, MESSAGE_STEPS = 8 };

static wattif_status prepare(struct pattern *pattern, wattif_error *err)
{
    (void)err;
    pattern->requests = 2;
    pattern->steps = MESSAGE_STEPS + 1;
    return WATTIF_OK;
}

// The corners are taken in order round the plane.
static bool flows_up(const struct pattern *pattern, uint32_t iteration, uint32_t d)
{
    uint32_t corner = pattern->options.turn ? iteration / pattern->options.turn % 4 : 0;
    return ((corner ^ corner >> 1) >> d & 1) == 0;
}

static struct op op(const struct pattern *pattern, struct pattern_moment at)
{
    if (at.step == SEND) {
        return step_compute(pattern, at);
    }
    uint32_t step = at.step - (at.step > SEND);
    uint32_t d = step % 2;
    uint32_t phase = step - d;
    if (phase == AWAIT_RECEIVE || phase == AWAIT_SEND) {
        return step_wait(d);
    }
    uint32_t stride = pattern->strides[d];
    uint32_t length = pattern->workload.grid[d];
    bool is_above = flows_up(pattern, at.iteration, d) == (phase == SEND);
    if (at.rank / stride % length == (is_above ? length - 1 : 0)) {
        return step_nothing();
    }
    uint32_t peer = is_above ? at.rank + stride : at.rank - stride;
    return phase == RECEIVE ? step_message(pattern, OP_RECEIVE, d, peer, 0)
                            : step_one_way_send(pattern, d, peer, 0);
}

const struct pattern_kind sweep_pattern = {
    "sweep", "Wavefronts that cross a plane from a corner", "dims turn", 2, prepare, op};
