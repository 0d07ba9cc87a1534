// SPDX-License-Identifier: BSD-3-Clause
// Bcast.
#include "workload/collectives/algorithms.h"
#include "workload/collectives/phases.h"

static bool flat(struct walk *walk)
{
    return flat_down(walk, walk->call->block_bytes);
}

static bool down(struct walk *walk)
{
    return tree_down(walk, walk->options.tree, walk->call->block_bytes);
}

// Odd positions make up one side of binary_tree and carry the first half; even ones the second.
static uint64_t half_at(uint64_t bytes, uint32_t position)
{
    struct blocks halves = blocks_balanced(bytes, 2);
    return block_size(&halves, 1 - position % 2);
}

// Each half goes down one side of the tree, and then neighbours from the two sides swap.
static bool split_binary(struct walk *walk)
{
    const struct collective_call *call = walk->call;
    uint64_t bytes = call->block_bytes;
    uint32_t position = own_position(call);
    uint32_t last = call->size - 1;
    bool last_is_single = last % 2 == 1;
    if (position == 0) {
        return then_send(walk, rank_at(call, 1), half_at(bytes, 1)) ||
               (last >= 2 && then_send(walk, rank_at(call, 2), half_at(bytes, 2))) ||
               (last_is_single && then_send(walk, rank_at(call, last), half_at(bytes, 2)));
    }
    if (tree_down(walk, &binary_tree, half_at(bytes, position))) {
        return true;
    }
    if (position == last && last_is_single) {
        return then_receive(walk, call->root, half_at(bytes, 2));
    }
    if (!in_rounds(walk, 1)) {
        return false;
    }
    uint32_t neighbour = position % 2 == 1 ? position + 1 : position - 1;
    round_receive(walk->round, rank_at(call, neighbour), half_at(bytes, neighbour));
    round_send(walk->round, rank_at(call, neighbour), half_at(bytes, position));
    return true;
}

// The plan's `segment_bytes` is the unit that a piece is rounded up to.
static struct blocks pieces_of(const struct walk *walk)
{
    return blocks_rounded_up(walk->call->block_bytes, walk->call->size,
                             MAX(walk->segment_bytes, 1));
}

static bool scatter_doubling(struct walk *walk)
{
    struct blocks pieces = pieces_of(walk);
    return binomial_scatter(walk, &pieces) || doubling_pass(walk, &pieces, STORE);
}

static bool scatter_ring(struct walk *walk)
{
    struct blocks pieces = pieces_of(walk);
    return binomial_scatter(walk, &pieces) ||
           ring_pass(walk, &pieces, own_position(walk->call), STORE);
}

SCHEDULE(bcast_flat, flat);
SCHEDULE(bcast_chain, down, .options.tree = &chain_tree);
SCHEDULE(bcast_binary, down, .options.tree = &binary_tree);
SCHEDULE(bcast_binomial, down, .options.tree = &binomial_tree);
SCHEDULE(bcast_radix4, down, .options.tree = &radix4_tree);
SCHEDULE(bcast_spreading, down, .options.tree = &spreading_tree);
SCHEDULE(bcast_swapped_spreading, down, .options.tree = &swapped_spreading_tree);
SCHEDULE(bcast_split_binary, split_binary);
SCHEDULE(bcast_scatter_doubling, scatter_doubling);
SCHEDULE(bcast_scatter_ring, scatter_ring);
SCHEDULE(bcast_oversend_doubling, scatter_doubling, .options.oversends = true);
SCHEDULE(bcast_oversend_ring, scatter_ring, .options.oversends = true);
