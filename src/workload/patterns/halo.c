// SPDX-License-Identifier: BSD-3-Clause
// A periodic halo exchange: compute, receive from every neighbour, send to each, wait for all.
#include "workload/patterns/steps.h"

static wattif_status prepare(struct pattern *pattern, wattif_error *err)
{
    (void)err;
    pattern->requests = 4 * pattern->kind->dimensions;
    pattern->steps = 1 + 2 * pattern->requests;
    pattern->order = bijection_make(pattern->workload.ranks, pattern->options.shuffle);
    return WATTIF_OK;
}

static uint32_t cell_of(const struct pattern *pattern, uint32_t rank)
{
    return pattern->options.shuffle ? (uint32_t)bijection_apply(&pattern->order, rank) : rank;
}

static uint32_t rank_of(const struct pattern *pattern, uint32_t cell)
{
    return pattern->options.shuffle ? (uint32_t)bijection_undo(&pattern->order, cell) : cell;
}

// Way 2d goes up dimension d, and way 2d + 1 down.
static uint32_t neighbour(const struct pattern *pattern, uint32_t cell, uint32_t way)
{
    uint32_t stride = pattern->strides[way / 2];
    uint32_t last = pattern->workload.grid[way / 2] - 1;
    uint32_t coordinate = cell / stride % (last + 1);
    if (way % 2 == 0) {
        return coordinate < last ? cell + stride : cell - last * stride;
    }
    return coordinate > 0 ? cell - stride : cell + last * stride;
}

static struct op op(const struct pattern *pattern, struct pattern_moment at)
{
    if (at.step > pattern->requests) {
        return step_wait(at.step - 1 - pattern->requests);
    }
    // The work belongs to the cell, so that shuffling changes nothing but who does it.
    uint32_t cell = cell_of(pattern, at.rank);
    if (at.step == 0) {
        return step_compute(pattern, (struct pattern_moment){cell, at.iteration, 0});
    }
    uint32_t ways = pattern->requests / 2;
    uint32_t request = at.step - 1;
    bool is_send = request >= ways;
    uint32_t way = is_send ? request - ways : request;
    uint32_t peer = rank_of(pattern, neighbour(pattern, cell, way));
    if (peer == at.rank) {
        return step_nothing();
    }
    // The tag is the way that the message travels.
    return is_send ? step_message(pattern, OP_SEND, request, peer, way)
                   : step_message(pattern, OP_RECEIVE, request, peer, way ^ 1);
}

const struct pattern_kind halo2d_pattern = {
    "halo2d", "Exchange with 4 neighbours on a periodic grid", "dims shuffle", 2, prepare, op};
const struct pattern_kind halo3d_pattern = {
    "halo3d", "Exchange with 6 neighbours on a periodic grid", "dims shuffle", 3, prepare, op};
const struct pattern_kind halo4d_pattern = {
    "halo4d", "Exchange with 8 neighbours on a periodic grid", "dims shuffle", 4, prepare, op};
