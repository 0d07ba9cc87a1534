// SPDX-License-Identifier: BSD-3-Clause
// Whole files in memory, unpacked within a limit.
#ifndef WATTIF_STORE_CUBEX_BYTES_H
#define WATTIF_STORE_CUBEX_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum { BYTES_MOST = 1 << 30 };

struct bytes {
    unsigned char *data;
    size_t size;
};

enum wrapping { WRAPPED_BARE, WRAPPED_ZLIB, WRAPPED_GZIP };

// Errors in this header do not name the file. The caller frees `out->data`, also after a failure.
wattif_status bytes_allocate(uint64_t size, struct bytes *out, wattif_error *err);
wattif_status bytes_read_file(const char *path, struct bytes *out, wattif_error *err);

bool bytes_are_gzip(struct bytes bytes);
wattif_status bytes_gunzip(struct bytes packed, struct bytes *out, wattif_error *err);

// False unless the stream is sound and fills `out` exactly.
bool bytes_inflate(struct bytes packed, enum wrapping wrapping, struct bytes out);

// An unsigned integer of up to 8 bytes, at any alignment.
static inline uint64_t bytes_number(const unsigned char *at, size_t width, bool is_big_endian)
{
    uint64_t number = 0;
    for (size_t i = 0; i < width; i++) {
        number = number << 8 | at[is_big_endian ? i : width - 1 - i];
    }
    return number;
}

#endif
