// SPDX-License-Identifier: BSD-3-Clause
// A heap of contexts, with the greatest key on top.
#ifndef WATTIF_SHARE_POLICIES_HEAP_H
#define WATTIF_SHARE_POLICIES_HEAP_H

#include <wattif/share.h>

struct heap {
    int count;
    struct entry {
        double key;
        int context;
    } entries[WATTIF_MOST_CONTEXTS];
};

static inline void heap_sink(struct heap *heap, int at, struct entry entry)
{
    for (int child = 2 * at + 1; child < heap->count; child = 2 * at + 1) {
        child += child + 1 < heap->count && heap->entries[child + 1].key > heap->entries[child].key;
        if (heap->entries[child].key <= entry.key) {
            break;
        }
        heap->entries[at] = heap->entries[child];
        at = child;
    }
    heap->entries[at] = entry;
}

static inline void heap_order(struct heap *heap)
{
    for (int at = heap->count / 2 - 1; at >= 0; at--) {
        heap_sink(heap, at, heap->entries[at]);
    }
}

// Gives the top a new key, and drops it if that is not positive.
static inline void heap_update(struct heap *heap, double key)
{
    struct entry top = {key, heap->entries[0].context};
    heap_sink(heap, 0, key > 0 ? top : heap->entries[--heap->count]);
}

#endif
