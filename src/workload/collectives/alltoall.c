// SPDX-License-Identifier: BSD-3-Clause
// The collectives in which every member deals with every other directly, and Bruck's Alltoall.
#include "workload/collectives/algorithms.h"
#include "workload/collectives/phases.h"

// The size of the block that goes between this member and `peer`. `owner` is whichever of the two
// it belongs to, for the kinds that have one block per member.
static uint64_t pair_bytes(const struct collective_call *call, const uint64_t *peer_sizes,
                           uint32_t peer, uint32_t owner)
{
    if (has_peer_sizes(call->kind)) {
        return peer_sizes[peer];
    }
    return has_offsets(call->kind) ? call->offsets[owner + 1] - call->offsets[owner]
                                   : call->block_bytes;
}

static void exchange(struct walk *walk, uint32_t source, uint32_t target)
{
    const struct collective_call *call = walk->call;
    bool reduces =
        call->kind == COLLECTIVE_REDUCE_SCATTER || call->kind == COLLECTIVE_REDUCE_SCATTER_BLOCK;
    uint64_t coming = pair_bytes(call, call->bytes_from, source, reduces ? call->rank : source);
    uint64_t leaving = pair_bytes(call, call->bytes_to, target, reduces ? target : call->rank);
    if (coming > 0 || walk->options.sends_empty) {
        round_receive(walk->round, source, coming);
        walk->round->reduced_bytes += reduces ? coming : 0;
    }
    if (leaving > 0 || walk->options.sends_empty) {
        round_send(walk->round, target, leaving);
    }
}

// Sends to rank + 1, rank + 2... With a width of 1 this is the pairwise exchange.
static bool upward(struct walk *walk)
{
    const struct collective_call *call = walk->call;
    struct batch batch;
    if (!in_batches(walk, call->size - 1, &batch)) {
        return false;
    }
    for (uint32_t distance = batch.first + 1; distance <= batch.end; distance++) {
        exchange(walk, ring_before(call->rank, distance, call->size),
                 ring_after(call->rank, distance, call->size));
    }
    return true;
}

// Sends to rank - 1, rank - 2... The member's own block takes a place in the first batch.
static bool downward(struct walk *walk)
{
    const struct collective_call *call = walk->call;
    struct batch batch;
    if (!in_batches(walk, call->size, &batch)) {
        return false;
    }
    for (uint32_t distance = MAX(batch.first, 1); distance < batch.end; distance++) {
        exchange(walk, ring_after(call->rank, distance, call->size),
                 ring_before(call->rank, distance, call->size));
    }
    return true;
}

// Everything at once, and every member starts with rank 0.
static bool in_rank_order(struct walk *walk)
{
    if (!in_rounds(walk, 1)) {
        return false;
    }
    for (uint32_t i = 0; i < walk->call->size - 1; i++) {
        uint32_t peer = nth_other(i, walk->call->rank);
        exchange(walk, peer, peer);
    }
    return true;
}

// For a power of two of members.
static bool by_xor(struct walk *walk)
{
    if (!in_rounds(walk, walk->call->size - 1)) {
        return false;
    }
    uint32_t peer = walk->call->rank ^ (walk->index + 1);
    exchange(walk, peer, peer);
    return true;
}

bool bruck_alltoall(struct walk *walk, enum bruck_sizes sizes)
{
    const struct collective_call *call = walk->call;
    if (!in_rounds(walk, ceil_log2(call->size))) {
        return false;
    }
    // A block travels in the steps that are the bits of the distance it has to go.
    uint64_t distance = 1U << walk->index;
    uint64_t rest = call->size % (2 * distance);
    uint64_t count = (call->size - rest) / 2 + (rest - MIN(rest, distance));
    uint64_t bytes =
        sizes == TRIMMED ? count * call->block_bytes : call->size * call->block_bytes / 2;
    round_receive(walk->round, ring_before(call->rank, (uint32_t)distance, call->size), bytes);
    round_send(walk->round, ring_after(call->rank, (uint32_t)distance, call->size), bytes);
    return true;
}

static bool bruck(struct walk *walk)
{
    return bruck_alltoall(walk, TRIMMED);
}

SCHEDULE(direct_upward, upward);
SCHEDULE(direct_upward_with_empty, upward, .options.sends_empty = true);
SCHEDULE(direct_downward, downward);
SCHEDULE(direct_rank_order, in_rank_order);
SCHEDULE(direct_rank_order_with_empty, in_rank_order, .options.sends_empty = true);
SCHEDULE(direct_xor, by_xor, .options.sends_empty = true);
SCHEDULE(alltoall_bruck, bruck);
