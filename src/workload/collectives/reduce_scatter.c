// SPDX-License-Identifier: BSD-3-Clause
// Reduce_scatter and Reduce_scatter_block. The pairwise exchange is in alltoall.c.
#include "workload/collectives/algorithms.h"
#include "workload/collectives/phases.h"

// The blocks that the aligned group of `span` players around `player` stands for.
static uint64_t group_bytes(const struct blocks *blocks, struct fold fold, uint32_t player,
                            uint32_t span)
{
    uint32_t first = player & -span;
    return blocks_before(blocks, fold_first_rank(fold, first + span)) -
           blocks_before(blocks, fold_first_rank(fold, first));
}

// Farthest partner first, so every player ends with its own blocks. Skips empty messages.
static bool halving(struct walk *walk)
{
    const struct collective_call *call = walk->call;
    struct blocks blocks = blocks_of(call);
    struct fold fold = fold_of(call->size, KEEP_ODD);
    if (fold_in(walk, fold, blocks.total_bytes)) {
        return true;
    }
    if (fold_sits_out(fold, call->rank) || !in_rounds(walk, fold.steps)) {
        uint64_t even_bytes = block_size(&blocks, call->rank & ~1U);
        return even_bytes > 0 && fold_out(walk, fold, even_bytes);
    }
    uint32_t span = 1U << (fold.steps - 1 - walk->index);
    uint32_t player = fold_player(fold, call->rank);
    uint32_t peer = fold_rank(fold, player ^ span);
    uint64_t kept_bytes = group_bytes(&blocks, fold, player, span);
    uint64_t given_bytes = group_bytes(&blocks, fold, player ^ span, span);
    if (kept_bytes > 0) {
        round_combine(walk->round, peer, kept_bytes);
    }
    if (given_bytes > 0) {
        round_send(walk->round, peer, given_bytes);
    }
    return true;
}

// After the butterfly a player holds the blocks of its mirror, the player with its bits reversed.
static bool butterfly_delivery(struct walk *walk, const struct blocks *blocks, struct fold fold)
{
    uint32_t rank = walk->call->rank;
    uint32_t mirror = reverse_bits(fold_player(fold, rank), fold.steps);
    uint32_t peer = fold_rank(fold, mirror);
    if (fold_sits_out(fold, rank)) {
        return then_receive(walk, peer, block_size(blocks, rank));
    }
    if (fold_is_paired(fold, peer) && then_send(walk, peer ^ 1, block_size(blocks, peer ^ 1))) {
        return true;
    }
    if (peer == rank || !in_rounds(walk, 1)) {
        return false;
    }
    round_receive(walk->round, peer, block_size(blocks, rank));
    round_send(walk->round, peer, block_size(blocks, peer));
    return true;
}

// Nearest partner first, so the longest messages travel the shortest way.
static bool butterfly(struct walk *walk)
{
    const struct collective_call *call = walk->call;
    struct blocks blocks = blocks_of(call);
    struct fold fold = fold_of(call->size, KEEP_ODD);
    if (fold_in(walk, fold, blocks.total_bytes)) {
        return true;
    }
    if (fold_sits_out(fold, call->rank) || !in_rounds(walk, fold.steps)) {
        // Equal blocks on a power of two are mirrored in memory beforehand instead.
        bool in_place = call->kind == COLLECTIVE_REDUCE_SCATTER_BLOCK && fold.pairs == 0;
        return !in_place && butterfly_delivery(walk, &blocks, fold);
    }
    uint32_t span = 1U << (fold.steps - 1 - walk->index);
    uint32_t player = fold_player(fold, call->rank);
    uint32_t mirror = reverse_bits(player, fold.steps);
    uint32_t peer = fold_rank(fold, player ^ (1U << walk->index));
    round_combine(walk->round, peer, group_bytes(&blocks, fold, mirror, span));
    round_send(walk->round, peer, group_bytes(&blocks, fold, mirror ^ span, span));
    return true;
}

static bool doubling(struct walk *walk)
{
    struct blocks blocks = blocks_of(walk->call);
    return doubling_pass(walk, &blocks, COMBINE);
}

static bool ring(struct walk *walk)
{
    struct blocks blocks = blocks_of(walk->call);
    return ring_pass(walk, &blocks, ring_before(walk->call->rank, 1, walk->call->size), COMBINE);
}

static bool via_rank_zero(struct walk *walk)
{
    struct collective_call reduce = *walk->call;
    reduce.kind = COLLECTIVE_REDUCE;
    reduce.block_bytes = blocks_of(walk->call).total_bytes;
    return walk_nested(walk, plan_of(&reduce_binomial, 1), &reduce) ||
           walk_nested(walk, plan_of(&scatter_flat_with_empty, ALL_AT_ONCE), walk->call);
}

SCHEDULE(reduce_scatter_halving, halving);
SCHEDULE(reduce_scatter_butterfly, butterfly);
SCHEDULE(reduce_scatter_doubling, doubling);
SCHEDULE(reduce_scatter_ring, ring);
SCHEDULE(reduce_scatter_binomial_flat, via_rank_zero);
