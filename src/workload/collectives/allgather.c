// SPDX-License-Identifier: BSD-3-Clause
// Allgather and Allgatherv.
#include "workload/collectives/algorithms.h"
#include "workload/collectives/phases.h"

static bool ring(struct walk *walk)
{
    struct blocks blocks = blocks_of(walk->call);
    return ring_pass(walk, &blocks, walk->call->rank, STORE);
}

static bool doubling(struct walk *walk)
{
    struct blocks blocks = blocks_of(walk->call);
    return doubling_pass(walk, &blocks, STORE);
}

bool bruck_allgather(struct walk *walk, enum bruck_sizes sizes)
{
    const struct collective_call *call = walk->call;
    if (!in_rounds(walk, ceil_log2(call->size))) {
        return false;
    }
    struct blocks blocks = blocks_of(call);
    uint32_t distance = 1U << walk->index;
    uint32_t count = sizes == TRIMMED ? MIN(distance, call->size - distance) : distance;
    uint32_t source = ring_after(call->rank, distance, call->size);
    round_receive(walk->round, source, blocks_wrapped_run(&blocks, source, count));
    round_send(walk->round, ring_before(call->rank, distance, call->size),
               blocks_wrapped_run(&blocks, call->rank, count));
    return true;
}

static bool bruck(struct walk *walk)
{
    return bruck_allgather(walk, TRIMMED);
}

// Even ranks face up the ring in even steps and down in odd ones; odd ranks do the opposite.
static bool faces_up(uint32_t rank, uint32_t step)
{
    return (rank + step) % 2 == 0;
}

// What `rank` sends in `step`: its block, then its couple's, then whichever couple's came last.
static uint64_t neighbour_offer(const struct blocks *blocks, uint32_t rank, uint32_t step)
{
    if (step == 0) {
        return block_size(blocks, rank);
    }
    uint32_t couples = blocks->count / 2;
    uint32_t couple = faces_up(rank, step) ? ring_before(rank / 2, step / 2, couples)
                                           : ring_after(rank / 2, step / 2, couples);
    return blocks_run(blocks, 2 * couple, 2);
}

// For an even number of members, who turn to their two neighbours alternately.
static bool neighbours(struct walk *walk)
{
    const struct collective_call *call = walk->call;
    if (!in_rounds(walk, call->size / 2)) {
        return false;
    }
    struct blocks blocks = blocks_of(call);
    uint32_t step = walk->index;
    uint32_t peer = faces_up(call->rank, step) ? ring_after(call->rank, 1, call->size)
                                               : ring_before(call->rank, 1, call->size);
    round_receive(walk->round, peer, neighbour_offer(&blocks, peer, step));
    round_send(walk->round, peer, neighbour_offer(&blocks, call->rank, step));
    return true;
}

// The segmented ring numbers its segments without counting them: a block gets the slots from
// here to the next block's first, which is enough for it and at most one too many.
static uint64_t first_slot(const struct walk *walk, uint32_t block)
{
    return walk->call->offsets[block] / walk->segment_bytes + block;
}

// The slots of all blocks but one: what a member sends, or receives.
static uint64_t slots_without(const struct walk *walk, uint32_t block)
{
    return first_slot(walk, walk->call->size) -
           (first_slot(walk, block + 1) - first_slot(walk, block));
}

// What `rank` sends in round `index`: its own block's segments, then those of the ranks before it.
static uint64_t ring_segment(const struct walk *walk, uint32_t rank, uint32_t index)
{
    const struct collective_call *call = walk->call;
    if (index >= slots_without(walk, ring_after(rank, 1, call->size))) {
        return 0;
    }
    uint64_t slots = first_slot(walk, call->size);
    uint64_t slot = (first_slot(walk, rank + 1) - 1 + slots - index) % slots;
    uint32_t block = 0;
    for (uint32_t end = call->size; end - block > 1;) {
        uint32_t middle = block + (end - block) / 2;
        if (first_slot(walk, middle) <= slot) {
            block = middle;
        } else {
            end = middle;
        }
    }
    uint64_t bytes = call->offsets[block + 1] - call->offsets[block];
    uint64_t sent_bytes = (first_slot(walk, block + 1) - 1 - slot) * walk->segment_bytes;
    return sent_bytes < bytes ? MIN(walk->segment_bytes, bytes - sent_bytes) : 0;
}

// Allgatherv only. Long blocks go in segments, so that one of them does not hold up the ring.
static bool segmented_ring(struct walk *walk)
{
    const struct collective_call *call = walk->call;
    uint32_t before = ring_before(call->rank, 1, call->size);
    uint32_t after = ring_after(call->rank, 1, call->size);
    if (!in_rounds(walk,
                   (uint32_t)MAX(slots_without(walk, call->rank), slots_without(walk, after)))) {
        return false;
    }
    uint64_t coming_bytes = ring_segment(walk, before, walk->index);
    uint64_t leaving_bytes = ring_segment(walk, call->rank, walk->index);
    if (coming_bytes > 0) {
        round_receive(walk->round, before, coming_bytes);
    }
    if (leaving_bytes > 0) {
        round_send(walk->round, after, leaving_bytes);
    }
    return true;
}

SCHEDULE(allgather_ring, ring);
SCHEDULE(allgather_segmented_ring, segmented_ring);
SCHEDULE(allgather_doubling, doubling);
SCHEDULE(allgather_bruck, bruck);
SCHEDULE(allgather_neighbours, neighbours);
