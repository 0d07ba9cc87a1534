// SPDX-License-Identifier: BSD-3-Clause
// Gather and Scatter, with their v-variants.
#include "workload/collectives/algorithms.h"
#include "workload/collectives/phases.h"

typedef void post(struct round *round, uint32_t peer, uint64_t bytes);

static void post_block(struct walk *walk, post *post_message, uint32_t peer, uint32_t owner)
{
    struct blocks blocks = blocks_of(walk->call);
    uint64_t bytes = block_size(&blocks, owner);
    if (bytes > 0 || walk->options.sends_empty) {
        post_message(walk->round, peer, bytes);
    }
}

static bool flat(struct walk *walk, post *at_root, post *elsewhere)
{
    const struct collective_call *call = walk->call;
    bool is_root = call->rank == call->root;
    struct batch batch;
    if (!in_batches(walk, is_root ? call->size - 1 : 1, &batch)) {
        return false;
    }
    if (!is_root) {
        post_block(walk, elsewhere, call->root, call->rank);
        return true;
    }
    for (uint32_t i = batch.first; i < batch.end; i++) {
        uint32_t peer = nth_other(i, call->root);
        post_block(walk, at_root, peer, peer);
    }
    return true;
}

static bool flat_gather(struct walk *walk)
{
    return flat(walk, round_receive, round_send);
}

static bool flat_scatter(struct walk *walk)
{
    return flat(walk, round_send, round_receive);
}

// The root invites one member at a time, which answers with its block and an empty remainder.
static bool invited_gather(struct walk *walk)
{
    const struct collective_call *call = walk->call;
    if (call->rank != call->root) {
        return then_receive(walk, call->root, 0) ||
               then_send(walk, call->root, call->block_bytes) || then_send(walk, call->root, 0);
    }
    if (!in_rounds(walk, call->size - 1)) {
        return false;
    }
    uint32_t peer = nth_other(walk->index, call->root);
    round_receive(walk->round, peer, call->block_bytes);
    round_receive(walk->round, peer, 0);
    round_send(walk->round, peer, 0);
    return true;
}

static bool tree_gather(struct walk *walk)
{
    const struct collective_call *call = walk->call;
    struct blocks blocks = blocks_of(call);
    struct family family;
    tree_family(&binomial_tree, call, &family);
    if (!in_rounds(walk, family.child_count)) {
        return family.has_parent &&
               then_send(walk, family.parent, subtree_bytes(call, &blocks, call->rank));
    }
    uint32_t child = family.children[family.child_count - 1 - walk->index];
    round_receive(walk->round, child, subtree_bytes(call, &blocks, child));
    return true;
}

static bool tree_scatter(struct walk *walk)
{
    struct blocks blocks = blocks_of(walk->call);
    return binomial_scatter(walk, &blocks);
}

SCHEDULE(gather_flat, flat_gather);
SCHEDULE(gather_flat_with_empty, flat_gather, .options.sends_empty = true);
SCHEDULE(gather_invited, invited_gather);
SCHEDULE(gather_binomial, tree_gather);
SCHEDULE(scatter_flat, flat_scatter);
SCHEDULE(scatter_flat_with_empty, flat_scatter, .options.sends_empty = true);
SCHEDULE(scatter_binomial, tree_scatter);
