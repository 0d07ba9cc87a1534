// SPDX-License-Identifier: BSD-3-Clause
// Arrays that grow, and small arithmetic helpers.
#ifndef WATTIF_BASE_ARRAY_H
#define WATTIF_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// These evaluate their arguments twice.
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CEIL_DIV(a, b) (((a) + (b)-1) / (b))

static inline int lesser(int a, int b)
{
    return a < b ? a : b;
}

static inline int greater(int a, int b)
{
    return a > b ? a : b;
}

// A zeroed ARRAY(type) is empty. Its owner frees `items`.
#define ARRAY(type) \
    struct { \
        type *items; \
        size_t count; \
        size_t capacity; \
    }

// Makes room for `wanted` items, zeroing new ones. `items` is the address of the pointer.
// Returns false, with the array unchanged, when memory runs out.
bool array_grow(void *items, size_t *capacity, size_t wanted, size_t item_size);

#define ARRAY_RESERVE(array, wanted) \
    ((wanted) <= (array).capacity || \
     array_grow(&(array).items, &(array).capacity, wanted, sizeof((array).items[0])))

// Yields false when memory runs out.
#define ARRAY_PUSH(array, ...) \
    (ARRAY_RESERVE(array, (array).count + 1) && \
     ((array).items[(array).count] = (__VA_ARGS__), ++(array).count))

#endif
