// SPDX-License-Identifier: BSD-3-Clause
// Zeroed arrays that start on a cache line, for the state that a hot loop visits at random.
#ifndef WATTIF_BASE_LINES_H
#define WATTIF_BASE_LINES_H

#include <stdint.h>
#include <stdlib.h>

enum { CACHE_LINE_BYTES = 64 };

// Like calloc, whose pages cost nothing until they are touched. Free it with lines_free.
static inline void *lines_allocate(size_t count, size_t size)
{
    unsigned char *memory =
        count < SIZE_MAX / 2 / size ? calloc(1, count * size + CACHE_LINE_BYTES) : NULL;
    if (!memory) {
        return NULL;
    }
    size_t offset = CACHE_LINE_BYTES - (uintptr_t)memory % CACHE_LINE_BYTES;
    memory[offset - 1] = (unsigned char)offset;
    return memory + offset;
}

static inline void lines_free(void *lines)
{
    if (lines) {
        free((unsigned char *)lines - ((unsigned char *)lines)[-1]);
    }
}

#endif
