// SPDX-License-Identifier: BSD-3-Clause
// Reduce, Allreduce and the scans, except for Rabenseifner's algorithms.
#include "workload/collectives/algorithms.h"
#include "workload/collectives/phases.h"

static bool flat(struct walk *walk)
{
    return flat_up(walk, walk->call->block_bytes);
}

static bool up(struct walk *walk)
{
    return tree_up(walk, walk->options.tree, walk->call->block_bytes);
}

// Keeps the operands in rank order, so the result forms on the last rank, whatever the root.
static bool in_order(struct walk *walk)
{
    const struct collective_call *call = walk->call;
    uint32_t last = call->size - 1;
    if (tree_up(walk, &preorder_tree, call->block_bytes)) {
        return true;
    }
    if (call->root == last) {
        return false;
    }
    return (call->rank == last && then_send(walk, call->root, call->block_bytes)) ||
           (call->rank == call->root && then_receive(walk, last, call->block_bytes));
}

// Segment by segment up a chain. The segments are evened out, and the last takes what is left.
static bool pipeline(struct walk *walk)
{
    uint64_t total_bytes = walk->call->block_bytes;
    struct family family;
    tree_family(walk->options.tree, walk->call, &family);
    uint32_t rounds_each = family.child_count + family.has_parent;
    uint32_t segments = (uint32_t)CEIL_DIV(total_bytes, walk->segment_bytes);
    if (!in_rounds(walk, segments * rounds_each)) {
        return false;
    }
    struct blocks cut = blocks_balanced(total_bytes, segments);
    bool is_last = walk->index / rounds_each == segments - 1;
    walk->index %= rounds_each;
    return tree_up(walk, walk->options.tree, cut.each_bytes + (is_last ? cut.spare_bytes : 0));
}

SCHEDULE(reduce_flat, flat);
SCHEDULE(reduce_chain, up, .options.tree = &chain_tree);
SCHEDULE(reduce_binary, up, .options.tree = &binary_tree);
SCHEDULE(reduce_binomial, up, .options.tree = &binomial_tree);
SCHEDULE(reduce_swapped_binomial, up, .options.tree = &swapped_binomial_tree);
SCHEDULE(reduce_in_order, in_order);
SCHEDULE(reduce_swapped_pipeline, pipeline, .options.tree = &swapped_chain_tree);

static bool doubling(struct walk *walk)
{
    const struct collective_call *call = walk->call;
    struct fold fold = fold_of(call->size, KEEP_ODD);
    if (fold_in(walk, fold, call->block_bytes)) {
        return true;
    }
    if (fold_sits_out(fold, call->rank) || !in_rounds(walk, fold.steps)) {
        return fold_out(walk, fold, call->block_bytes);
    }
    uint32_t peer = fold_rank(fold, fold_player(fold, call->rank) ^ (1U << walk->index));
    round_combine(walk->round, peer, call->block_bytes);
    round_send(walk->round, peer, call->block_bytes);
    return true;
}

static bool ring(struct walk *walk)
{
    const struct collective_call *call = walk->call;
    struct blocks blocks = blocks_balanced(call->block_bytes, call->size);
    return ring_pass(walk, &blocks, call->rank, COMBINE) ||
           ring_pass(walk, &blocks, ring_after(call->rank, 1, call->size), STORE);
}

static bool flat_both_ways(struct walk *walk)
{
    return walk_nested(walk, plan_of(&reduce_flat, 1), walk->call) ||
           walk_nested(walk, plan_of(&bcast_flat, ALL_AT_ONCE), walk->call);
}

static bool binomial_both_ways(struct walk *walk)
{
    return walk_nested(walk, plan_of(&reduce_binomial, 1), walk->call) ||
           walk_nested(walk, plan_of(&bcast_spreading, ALL_AT_ONCE), walk->call);
}

SCHEDULE(allreduce_doubling, doubling);
SCHEDULE(allreduce_ring, ring);
SCHEDULE(allreduce_flat, flat_both_ways);
SCHEDULE(allreduce_binomial, binomial_both_ways);

static bool prefix_doubling(struct walk *walk)
{
    const struct collective_call *call = walk->call;
    if (!in_rounds(walk, ceil_log2(call->size))) {
        return false;
    }
    uint32_t peer = call->rank ^ (1U << walk->index);
    if (peer >= call->size) {
        return true;
    }
    round_combine(walk->round, peer, call->block_bytes);
    round_send(walk->round, peer, call->block_bytes);
    // What comes from below enters the member's prefix as well as its group's total. Exscan's
    // prefix starts empty, so its first operand is only copied.
    bool first_from_below = call->rank % (1U << walk->index) == 0;
    if (peer < call->rank && !(call->kind == COLLECTIVE_EXSCAN && first_from_below)) {
        walk->round->reduced_bytes += call->block_bytes;
    }
    return true;
}

static bool prefix_chain(struct walk *walk)
{
    const struct collective_call *call = walk->call;
    bool is_last = call->rank == call->size - 1;
    if (call->rank > 0 && (call->kind == COLLECTIVE_EXSCAN && is_last
                               ? then_receive(walk, call->rank - 1, call->block_bytes)
                               : then_combine(walk, call->rank - 1, call->block_bytes))) {
        return true;
    }
    return !is_last && then_send(walk, call->rank + 1, call->block_bytes);
}

SCHEDULE(scan_doubling, prefix_doubling);
SCHEDULE(scan_chain, prefix_chain);
