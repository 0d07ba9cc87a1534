// SPDX-License-Identifier: BSD-3-Clause
// A buffer cut into one block per member, and the size of any run of blocks in constant time.
#ifndef WATTIF_WORKLOAD_COLLECTIVES_BLOCKS_H
#define WATTIF_WORKLOAD_COLLECTIVES_BLOCKS_H

#include "base/array.h"
#include "workload/collective.h"

struct blocks {
    uint32_t count;
    uint64_t total_bytes;    // blocks that would pass it are cut short
    const uint64_t *offsets; // if NULL, the fields below give the sizes
    uint64_t each_bytes;
    uint64_t spare_bytes; // shared among the first blocks, an element each
    uint64_t element_bytes;
};

// Traces do not record datatypes, so take doubles wherever the size allows it.
static inline uint64_t element_bytes(uint64_t bytes)
{
    return bytes % 8 == 0 ? 8 : 1;
}

static inline uint64_t element_count(uint64_t bytes)
{
    return bytes / element_bytes(bytes);
}

// The blocks that the program passed.
static inline struct blocks blocks_of(const struct collective_call *call)
{
    struct blocks blocks = {.count = call->size};
    if (has_offsets(call->kind)) {
        blocks.offsets = call->offsets;
        blocks.total_bytes = call->offsets[call->size];
    } else {
        blocks.each_bytes = call->block_bytes;
        blocks.total_bytes = call->block_bytes * call->size;
    }
    return blocks;
}

// Blocks that differ by one element at most, the longer ones first.
static inline struct blocks blocks_balanced(uint64_t bytes, uint32_t count)
{
    uint64_t each_bytes = element_count(bytes) / count * element_bytes(bytes);
    return (struct blocks){.count = count,
                           .total_bytes = bytes,
                           .each_bytes = each_bytes,
                           .spare_bytes = bytes - each_bytes * count,
                           .element_bytes = element_bytes(bytes)};
}

// Equal blocks rounded up to `unit_bytes`, so the last ones may be short or empty.
static inline struct blocks blocks_rounded_up(uint64_t bytes, uint32_t count, uint64_t unit_bytes)
{
    return (struct blocks){.count = count,
                           .total_bytes = bytes,
                           .each_bytes = CEIL_DIV(bytes / unit_bytes, count) * unit_bytes};
}

// The bytes in all blocks before `block`, which may lie past the end.
static inline uint64_t blocks_before(const struct blocks *blocks, uint32_t block)
{
    if (block >= blocks->count) {
        return blocks->total_bytes;
    }
    if (blocks->offsets) {
        return blocks->offsets[block];
    }
    uint64_t spare_bytes = MIN(block * blocks->element_bytes, blocks->spare_bytes);
    return MIN(block * blocks->each_bytes + spare_bytes, blocks->total_bytes);
}

// The bytes in `count` blocks from `first`, stopping at the end.
static inline uint64_t blocks_run(const struct blocks *blocks, uint32_t first, uint32_t count)
{
    return blocks_before(blocks, first + count) - blocks_before(blocks, first);
}

// The same, going on from block 0 at the end.
static inline uint64_t blocks_wrapped_run(const struct blocks *blocks, uint32_t first,
                                          uint32_t count)
{
    uint32_t wrapped = count - MIN(count, blocks->count - first);
    return blocks_run(blocks, first, count) + blocks_before(blocks, wrapped);
}

static inline uint64_t block_size(const struct blocks *blocks, uint32_t block)
{
    return blocks_run(blocks, block, 1);
}

#endif
