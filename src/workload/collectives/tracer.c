// SPDX-License-Identifier: BSD-3-Clause
// TraceR's collectives, and MPICH's for those that TraceR ignores.
#include "workload/collectives/algorithms.h"
#include "workload/collectives/phases.h"

enum {
    BRUCK_ALLTOALL_MAX_BLOCK_BYTES = 512,
    BRUCK_ALLGATHER_MAX_TOTAL_BYTES = 163840,
    BATCH_PEERS = 32,
    OVERHEADS_BETWEEN_HALVES = 1,
    OVERHEADS_AT_END = 2,
};

// Marks the round if a phase `found` it. TraceR charges nothing for arithmetic.
static bool paced(struct walk *walk, enum pace pace, bool found)
{
    if (found) {
        walk->round->pace = pace;
        walk->round->reduced_bytes = 0;
    }
    return found;
}

static bool then_pay(struct walk *walk, uint32_t overheads)
{
    if (!in_rounds(walk, 1)) {
        return false;
    }
    walk->round->overheads = overheads;
    return true;
}

// The same for the phase that ends a collective, which the closing overheads follow.
static bool last_phase(struct walk *walk, enum pace pace, bool found)
{
    return paced(walk, pace, found) || then_pay(walk, OVERHEADS_AT_END);
}

static bool borrowed(struct walk *walk, const struct schedule *schedule, uint32_t width)
{
    return walk_nested(walk, plan_of(schedule, width), walk->call);
}

static bool bcast(struct walk *walk)
{
    return last_phase(walk, PACE_TREE_DOWN, tree_down(walk, &heap_tree, walk->call->block_bytes));
}

static bool reduce(struct walk *walk)
{
    return last_phase(walk, PACE_TREE_UP, tree_up(walk, &heap_tree, walk->call->block_bytes));
}

static bool allreduce(struct walk *walk)
{
    uint64_t bytes = walk->call->kind == COLLECTIVE_BARRIER ? 0 : walk->call->block_bytes;
    return paced(walk, PACE_TREE_UP, tree_up(walk, &heap_tree, bytes)) ||
           then_pay(walk, OVERHEADS_BETWEEN_HALVES) ||
           last_phase(walk, PACE_TREE_DOWN, tree_down(walk, &heap_tree, bytes));
}

static bool short_alltoall(struct walk *walk)
{
    return last_phase(walk, PACE_STEP, bruck_alltoall(walk, UNTRIMMED));
}

static bool long_alltoall(struct walk *walk)
{
    const struct schedule *pairs = is_power_of_two(walk->call->size) ? &direct_xor : &direct_upward;
    return last_phase(walk, PACE_STEP, borrowed(walk, pairs, 1));
}

static bool alltoallv(struct walk *walk)
{
    return last_phase(walk, PACE_BATCH, borrowed(walk, &direct_upward, BATCH_PEERS));
}

static bool short_allgather(struct walk *walk)
{
    return last_phase(walk, PACE_STEP, bruck_allgather(walk, UNTRIMMED));
}

static bool long_allgather(struct walk *walk)
{
    return last_phase(walk, PACE_STEP, borrowed(walk, &allgather_ring, 1));
}

static bool scatter(struct walk *walk)
{
    return last_phase(walk, PACE_SCATTER, borrowed(walk, &scatter_binomial, 1));
}

static SCHEDULE(tracer_bcast, bcast);
static SCHEDULE(tracer_reduce, reduce);
static SCHEDULE(tracer_allreduce, allreduce);
static SCHEDULE(tracer_alltoall_bruck, short_alltoall);
static SCHEDULE(tracer_alltoall_pairwise, long_alltoall);
static SCHEDULE(tracer_alltoallv, alltoallv);
static SCHEDULE(tracer_allgather_bruck, short_allgather);
static SCHEDULE(tracer_allgather_ring, long_allgather);
static SCHEDULE(tracer_scatter, scatter);

// NULL for what TraceR ignores.
static const struct schedule *own_schedule(const struct collective_call *call)
{
    switch (call->kind) {
    case COLLECTIVE_BCAST:
        return &tracer_bcast;
    case COLLECTIVE_REDUCE:
        return &tracer_reduce;
    case COLLECTIVE_BARRIER:
    case COLLECTIVE_ALLREDUCE:
        return &tracer_allreduce;
    case COLLECTIVE_ALLTOALL:
        return call->block_bytes <= BRUCK_ALLTOALL_MAX_BLOCK_BYTES ? &tracer_alltoall_bruck
                                                                   : &tracer_alltoall_pairwise;
    case COLLECTIVE_ALLTOALLV:
        return &tracer_alltoallv;
    case COLLECTIVE_ALLGATHER:
    case COLLECTIVE_ALLGATHERV:
        return blocks_of(call).total_bytes <= BRUCK_ALLGATHER_MAX_TOTAL_BYTES
                   ? &tracer_allgather_bruck
                   : &tracer_allgather_ring;
    case COLLECTIVE_SCATTER:
        return &tracer_scatter;
    default:
        return NULL;
    }
}

static struct collective_plan choose(const struct collective_call *call)
{
    const struct schedule *schedule = call->nonblocking ? NULL : own_schedule(call);
    return schedule ? plan_of(schedule, ALL_AT_ONCE) : mpich_collectives.choose(call);
}

const struct collective_set tracer_collectives = {"tracer", choose};
