// SPDX-License-Identifier: BSD-3-Clause
// Barrier.
#include "workload/collectives/algorithms.h"
#include "workload/collectives/phases.h"

static bool dissemination(struct walk *walk)
{
    const struct collective_call *call = walk->call;
    if (!in_rounds(walk, ceil_log2(call->size))) {
        return false;
    }
    uint32_t distance = 1U << walk->index;
    round_receive(walk->round, ring_before(call->rank, distance, call->size), 0);
    round_send(walk->round, ring_after(call->rank, distance, call->size), 0);
    return true;
}

// Ranks beyond the largest power of two report to a low rank, which releases them at the end.
static bool doubling(struct walk *walk)
{
    uint32_t rank = walk->call->rank;
    uint32_t players = floor_power_of_two(walk->call->size);
    if (rank >= players) {
        return then_send(walk, rank - players, 0) || then_receive(walk, rank - players, 0);
    }
    bool has_guest = rank + players < walk->call->size;
    if (has_guest && then_receive(walk, rank + players, 0)) {
        return true;
    }
    if (!in_rounds(walk, floor_log2(players))) {
        return has_guest && then_send(walk, rank + players, 0);
    }
    uint32_t peer = rank ^ (1U << walk->index);
    round_receive(walk->round, peer, 0);
    round_send(walk->round, peer, 0);
    return true;
}

static bool flat(struct walk *walk)
{
    return flat_up(walk, 0) || flat_down(walk, 0);
}

static bool up_and_down(struct walk *walk)
{
    return tree_up(walk, walk->options.tree, 0) || tree_down(walk, walk->options.tree, 0);
}

SCHEDULE(barrier_dissemination, dissemination);
SCHEDULE(barrier_doubling, doubling);
SCHEDULE(barrier_flat, flat);
SCHEDULE(barrier_binomial, up_and_down, .options.tree = &binomial_tree);
