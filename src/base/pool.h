// SPDX-License-Identifier: BSD-3-Clause
// Objects of one size that are named by index and reused, so that a hot loop need not allocate.
#ifndef WATTIF_BASE_POOL_H
#define WATTIF_BASE_POOL_H

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/lines.h"

// Index 0 is never handed out, so it can mean "none".
enum { POOL_NONE = 0, POOL_MOST = 1 << 29 };

// A zeroed POOL(type) is empty. The type has a uint32_t `next`, which links the free objects
// and is the owner's to use otherwise. Taking an object may move all of them.
#define POOL(type) \
    struct { \
        type *items; \
        size_t capacity; \
        uint32_t last; \
        uint32_t free; \
    }

// The object that comes next was given back long ago, so it is fetched ahead.
static inline uint32_t pool_pop(uint32_t *free_list, uint32_t next, const void *items, size_t size)
{
    uint32_t taken = *free_list;
    *free_list = next;
    for (size_t offset = 0; offset < size; offset += CACHE_LINE_BYTES) {
        __builtin_prefetch((const char *)items + next * size + offset);
    }
    return taken;
}

// Yields an index, or POOL_NONE when memory runs out. The object is as it was given back, or
// zeroed if it is new.
#define POOL_TAKE(pool) \
    ((pool).free ? pool_pop(&(pool).free, (pool).items[(pool).free].next, (pool).items, \
                            sizeof *(pool).items) \
     : (pool).last < POOL_MOST && ARRAY_RESERVE(pool, (size_t)(pool).last + 2) ? ++(pool).last \
                                                                               : POOL_NONE)

#define POOL_GIVE(pool, index) ((pool).items[index].next = (pool).free, (pool).free = (index))

// A first-in first-out queue of pooled objects is a ring, named by its newest member.
#define QUEUE_FIRST(pool, tail) ((pool).items[tail].next)

#define QUEUE_APPEND(pool, tail, index) \
    do { \
        (pool).items[index].next = (tail) ? (pool).items[tail].next : (index); \
        (pool).items[(tail) ? (tail) : (index)].next = (index); \
        (tail) = (index); \
    } while (0)

#define QUEUE_DROP_FIRST(pool, tail) \
    do { \
        uint32_t first_ = QUEUE_FIRST(pool, tail); \
        (pool).items[tail].next = (pool).items[first_].next; \
        (tail) = first_ == (tail) ? POOL_NONE : (tail); \
    } while (0)

#endif
