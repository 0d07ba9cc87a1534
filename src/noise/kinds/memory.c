// SPDX-License-Identifier: BSD-3-Clause
// Noise in the memory system: streaming through a buffer that the caches cannot hold.
#include "base/array.h"
#include "noise/kind.h"

enum { STRETCH_BYTES = 64 << 10 };

static size_t default_bytes(size_t cache_bytes)
{
    return MIN(MAX(4 * cache_bytes, 32 * NOISE_MIB), 512 * NOISE_MIB);
}

static wattif_status stream(struct noise_tool *tool, size_t bytes, double seconds, uint64_t *done,
                            wattif_error *err)
{
    (void)seconds, (void)err;
    uint64_t *words = tool->buffer;
    words += tool->position++ % (bytes / STRETCH_BYTES) * (STRETCH_BYTES / sizeof *words);
    for (size_t i = 0; i < STRETCH_BYTES / sizeof *words; i++) {
        words[i]++;
    }
    *done = UINT64_C(2) * STRETCH_BYTES; // read, and written back
    return WATTIF_OK;
}

const struct noise_kind noise_memory = {
    .name = "memory",
    .letter = 'M',
    .metric = "noise_memory_bytes_per_second",
    .counts_bytes = true,
    .most_workers = UINT32_MAX,
    .least_bytes = STRETCH_BYTES,
    .most_bytes = 0x1p36,
    .size_is_memory = true,
    .default_bytes = default_bytes,
    .prepare = noise_tool_fill,
    .work = stream,
};
