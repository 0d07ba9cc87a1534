// SPDX-License-Identifier: BSD-3-Clause
// The kinds of noise, and the worker that makes them on one CPU.
#ifndef WATTIF_NOISE_KIND_H
#define WATTIF_NOISE_KIND_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

enum noise_kind_id {
    NOISE_MEMORY,
    NOISE_CACHE,
    NOISE_CPU,
    NOISE_NETWORK,
    NOISE_IO,
    NOISE_SILENCE,
    NOISE_KINDS
};

// What one worker has for one kind. The end of the generator's process frees it all.
struct noise_tool {
    size_t most_bytes; // of any step
    const char *folder;
    int file; // or the line to the network's ranks
    void *buffer;
    uint64_t position;
};

struct noise_kind {
    const char *name;
    char letter;
    const char *metric;    // its rate; NULL for silence
    bool counts_bytes;     // rather than operations
    uint32_t most_workers; // on a host
    double least_bytes;    // that a step may name; 0 if it takes no size
    double most_bytes;
    bool size_is_memory;
    // From a worker's share of the last cache.
    size_t (*default_bytes)(size_t cache_bytes);
    wattif_status (*prepare)(struct noise_tool *tool, wattif_error *err); // may be NULL
    // Does a little, for no longer than `seconds` if it can tell, and says how much.
    wattif_status (*work)(struct noise_tool *tool, size_t bytes, double seconds, uint64_t *done,
                          wattif_error *err);
};

extern const struct noise_kind *const noise_kinds[NOISE_KINDS];
extern const struct noise_kind noise_memory, noise_cache, noise_cpu, noise_network, noise_io;

#define NOISE_MIB ((size_t)1 << 20)

// Gives the tool a buffer of `most_bytes` whose pages are all present.
wattif_status noise_tool_fill(struct noise_tool *tool, wattif_error *err);

#endif
