// SPDX-License-Identifier: BSD-3-Clause
// Records as they lie in a block of the spool. Filling the page cache is the largest cost of
// tracing, so a record keeps only the words that differ from the last one of its kind.
#ifndef WATTIF_RECORD_PACKING_H
#define WATTIF_RECORD_PACKING_H

#include <stdbool.h>
#include <stddef.h>

#include "record/spool.h"

// Room for a block's records, should none of them shrink.
#define PACKED_BLOCK_BYTES (SPOOL_BLOCK_RECORDS * (2 + sizeof(struct spool_record)))

// Takes at most SPOOL_BLOCK_RECORDS, and returns the number of bytes.
size_t records_pack(const struct spool_record *records, size_t count,
                    uint8_t packed[PACKED_BLOCK_BYTES]);

// False if the bytes are not a packed block.
bool records_unpack(const uint8_t *packed, size_t bytes,
                    struct spool_record records[SPOOL_BLOCK_RECORDS], size_t *count);

#endif
