// SPDX-License-Identifier: BSD-3-Clause
// The patterns of messages that several algorithms share.
#include "workload/collectives/phases.h"

bool tree_down(struct walk *walk, const struct tree *tree, uint64_t bytes)
{
    struct family family;
    tree_family(tree, walk->call, &family);
    if (family.has_parent && then_receive(walk, family.parent, bytes)) {
        return true;
    }
    struct batch batch;
    if (!in_batches(walk, family.child_count, &batch)) {
        return false;
    }
    for (uint32_t i = batch.first; i < batch.end; i++) {
        round_send(walk->round, family.children[i], bytes);
    }
    return true;
}

bool tree_up(struct walk *walk, const struct tree *tree, uint64_t bytes)
{
    struct family family;
    tree_family(tree, walk->call, &family);
    struct batch batch;
    if (!in_batches(walk, family.child_count, &batch)) {
        return family.has_parent && then_send(walk, family.parent, bytes);
    }
    // Last child first: its subtree is the smallest, so it is ready soonest.
    for (uint32_t i = batch.first; i < batch.end; i++) {
        round_combine(walk->round, family.children[family.child_count - 1 - i], bytes);
    }
    return true;
}

bool flat_down(struct walk *walk, uint64_t bytes)
{
    const struct collective_call *call = walk->call;
    if (call->rank != call->root) {
        return then_receive(walk, call->root, bytes);
    }
    struct batch batch;
    if (!in_batches(walk, call->size - 1, &batch)) {
        return false;
    }
    for (uint32_t i = batch.first; i < batch.end; i++) {
        round_send(walk->round, nth_other(i, call->root), bytes);
    }
    return true;
}

bool flat_up(struct walk *walk, uint64_t bytes)
{
    const struct collective_call *call = walk->call;
    if (call->rank != call->root) {
        return then_send(walk, call->root, bytes);
    }
    struct batch batch;
    if (!in_batches(walk, call->size - 1, &batch)) {
        return false;
    }
    // From the highest rank down, which folds the operands from the right.
    for (uint32_t i = batch.first; i < batch.end; i++) {
        round_combine(walk->round, nth_other(call->size - 2 - i, call->root), bytes);
    }
    return true;
}

uint64_t subtree_bytes(const struct collective_call *call, const struct blocks *blocks,
                       uint32_t rank)
{
    uint32_t position = ring_before(rank, call->root, call->size);
    return blocks_run(blocks, position, position & -position);
}

static uint64_t scattered_bytes(const struct walk *walk, const struct blocks *blocks, uint32_t rank)
{
    uint32_t position = ring_before(rank, walk->call->root, walk->call->size);
    uint32_t span = position & -position;
    bool is_first_child = (position & 2 * span) != 0;
    return walk->options.oversends && is_first_child
               ? blocks->total_bytes - blocks_before(blocks, position)
               : subtree_bytes(walk->call, blocks, rank);
}

bool binomial_scatter(struct walk *walk, const struct blocks *blocks)
{
    const struct collective_call *call = walk->call;
    bool sends_empty = blocks->total_bytes == 0;
    struct family family;
    tree_family(&binomial_tree, call, &family);
    uint64_t bytes = scattered_bytes(walk, blocks, call->rank);
    if (family.has_parent && (bytes > 0 || sends_empty) &&
        then_receive(walk, family.parent, bytes)) {
        return true;
    }
    if (!in_rounds(walk, family.child_count)) {
        return false;
    }
    uint32_t child = family.children[walk->index];
    bytes = scattered_bytes(walk, blocks, child);
    if (bytes > 0 || sends_empty) {
        round_send(walk->round, child, bytes);
    }
    return true;
}

static void arrive(struct round *round, enum arrival arrival, uint32_t peer, uint64_t bytes)
{
    if (arrival == COMBINE) {
        round_combine(round, peer, bytes);
    } else {
        round_receive(round, peer, bytes);
    }
}

bool ring_pass(struct walk *walk, const struct blocks *blocks, uint32_t first, enum arrival arrival)
{
    uint32_t size = walk->call->size;
    uint32_t rank = walk->call->rank;
    if (!in_rounds(walk, size - 1)) {
        return false;
    }
    uint32_t leaving = ring_before(first, walk->index, size);
    uint32_t coming = ring_before(leaving, 1, size);
    arrive(walk->round, arrival, ring_before(rank, 1, size), block_size(blocks, coming));
    round_send(walk->round, ring_after(rank, 1, size), block_size(blocks, leaving));
    return true;
}

// What the group of `span` positions around `position` gives to the group beside it.
static uint64_t group_offer(const struct blocks *blocks, enum arrival arrival, uint32_t position,
                            uint32_t span)
{
    uint64_t own_bytes = blocks_run(blocks, position & -span, span);
    return arrival == STORE ? own_bytes : blocks->total_bytes - own_bytes;
}

// When the group beside this one is incomplete, only the first `served` members here had a
// partner. They pass what they got down binomial trees to the rest.
static bool catch_up(struct walk *walk, uint32_t span, uint32_t served, enum arrival arrival,
                     uint64_t bytes)
{
    if (!in_rounds(walk, floor_log2(span))) {
        return false;
    }
    uint32_t position = own_position(walk->call);
    uint32_t distance = span >> (walk->index + 1);
    uint32_t lower = position & (distance - 1);
    if (lower < served && lower + distance >= served) {
        uint32_t peer = rank_at(walk->call, position ^ distance);
        if (position & distance) {
            arrive(walk->round, arrival, peer, bytes);
        } else {
            round_send(walk->round, peer, bytes);
        }
    }
    return true;
}

bool doubling_pass(struct walk *walk, const struct blocks *blocks, enum arrival arrival)
{
    uint32_t size = walk->call->size;
    uint32_t position = own_position(walk->call);
    for (uint32_t step = 0; step < ceil_log2(size); step++) {
        uint32_t span = 1U << step;
        uint32_t partner = position ^ span;
        if (partner < size && in_rounds(walk, 1)) {
            uint32_t peer = rank_at(walk->call, partner);
            arrive(walk->round, arrival, peer, group_offer(blocks, arrival, partner, span));
            round_send(walk->round, peer, group_offer(blocks, arrival, position, span));
            return true;
        }
        uint32_t beside = partner & -span;
        if (beside > position && beside < size && size - beside < span &&
            catch_up(walk, span, size - beside, arrival,
                     group_offer(blocks, arrival, partner, span))) {
            return true;
        }
    }
    return false;
}

bool fold_in(struct walk *walk, struct fold fold, uint64_t bytes)
{
    uint32_t rank = walk->call->rank;
    if (fold_sits_out(fold, rank)) {
        return then_send(walk, rank ^ 1, bytes);
    }
    return fold_is_paired(fold, rank) && then_combine(walk, rank ^ 1, bytes);
}

bool fold_out(struct walk *walk, struct fold fold, uint64_t bytes)
{
    uint32_t rank = walk->call->rank;
    if (fold_sits_out(fold, rank)) {
        return then_receive(walk, rank ^ 1, bytes);
    }
    return fold_is_paired(fold, rank) && then_send(walk, rank ^ 1, bytes);
}
