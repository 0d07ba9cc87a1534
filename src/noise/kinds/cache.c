// SPDX-License-Identifier: BSD-3-Clause
// Noise in the caches: writing to random lines, which evicts those of others.
#include "base/array.h"
#include "base/lines.h"
#include "base/random.h"
#include "noise/kind.h"

enum { LINES_AT_A_TIME = 2048 };

static size_t default_bytes(size_t cache_bytes)
{
    return MIN(MAX(cache_bytes, NOISE_MIB), 128 * NOISE_MIB);
}

static wattif_status evict(struct noise_tool *tool, size_t bytes, double seconds, uint64_t *done,
                           wattif_error *err)
{
    (void)seconds, (void)err;
    unsigned char *buffer = tool->buffer;
    struct random random = {tool->position};
    for (int i = 0; i < LINES_AT_A_TIME; i++) {
        size_t line = random_below(&random, (uint32_t)(bytes / CACHE_LINE_BYTES));
        buffer[line * CACHE_LINE_BYTES]++;
    }
    tool->position = random.state;
    *done = (uint64_t)LINES_AT_A_TIME * CACHE_LINE_BYTES;
    return WATTIF_OK;
}

const struct noise_kind noise_cache = {
    .name = "cache",
    .letter = 'L',
    .metric = "noise_cache_bytes_per_second",
    .counts_bytes = true,
    .most_workers = UINT32_MAX,
    .least_bytes = 4096,
    .most_bytes = 0x1p32,
    .size_is_memory = true,
    .default_bytes = default_bytes,
    .prepare = noise_tool_fill,
    .work = evict,
};
