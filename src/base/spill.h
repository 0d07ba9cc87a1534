// SPDX-License-Identifier: BSD-3-Clause
// Scratch space of any size in bounded memory. What does not fit in a cache of 8 MiB goes to a
// nameless file in TMPDIR.
#ifndef WATTIF_BASE_SPILL_H
#define WATTIF_BASE_SPILL_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct spill;

struct spill *spill_create(void);        // NULL when memory runs out
void spill_destroy(struct spill *spill); // accepts NULL

// The address of `size` new bytes, which read as zeros. They follow those allocated last, and
// no address is 0.
uint64_t spill_allocate(struct spill *spill, uint64_t size);

// After a failure, writes are lost and reads give zeros; spill_check tells of it.
void spill_write(struct spill *spill, uint64_t address, const void *data, size_t size);
void spill_read(struct spill *spill, uint64_t address, void *data, size_t size);
wattif_status spill_check(const struct spill *spill, wattif_error *err);

// The bytes where they lie in the cache, valid until the next write or read; or NULL if they
// must be read.
const void *spill_peek(const struct spill *spill, uint64_t address, size_t size);

static inline uint64_t spill_append(struct spill *spill, const void *data, size_t size)
{
    uint64_t address = spill_allocate(spill, size);
    spill_write(spill, address, data, size);
    return address;
}

#endif
