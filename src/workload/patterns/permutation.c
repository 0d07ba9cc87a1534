// SPDX-License-Identifier: BSD-3-Clause
// Each rank sends to one random rank and receives from another, the same in every iteration.
#include "workload/patterns/steps.h"

enum { COMPUTE, RECEIVE, SEND, AWAIT_RECEIVE, AWAIT_SEND, STEPS };

static wattif_status prepare(struct pattern *pattern, wattif_error *err)
{
    if (pattern->workload.ranks < 2) {
        return error_set(err, WATTIF_EINPUT, "a permutation needs at least 2 ranks");
    }
    pattern->requests = 2;
    pattern->steps = STEPS;
    pattern->order = bijection_make(pattern->workload.ranks, pattern->options.seed);
    return WATTIF_OK;
}

// The ranks form a ring in shuffled order, so that none sends to itself.
static uint32_t along_ring(const struct pattern *pattern, uint32_t rank, uint32_t distance)
{
    uint64_t place = bijection_apply(&pattern->order, rank) + distance;
    return (uint32_t)bijection_undo(&pattern->order, place % pattern->workload.ranks);
}

static struct op op(const struct pattern *pattern, struct pattern_moment at)
{
    switch (at.step) {
    case COMPUTE:
        return step_compute(pattern, at);
    case RECEIVE:
        return step_message(pattern, OP_RECEIVE, 0,
                            along_ring(pattern, at.rank, pattern->workload.ranks - 1), 0);
    case SEND:
        return step_message(pattern, OP_SEND, 1, along_ring(pattern, at.rank, 1), 0);
    default:
        return step_wait(at.step - AWAIT_RECEIVE);
    }
}

const struct pattern_kind permutation_pattern = {
    "permutation", "Each rank sends to one other, chosen at random", "", 0, prepare, op};
