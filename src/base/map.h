// SPDX-License-Identifier: BSD-3-Clause
// A hash map from 64-bit keys to 64-bit values, held in one flat array.
#ifndef WATTIF_BASE_MAP_H
#define WATTIF_BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct map_entry {
    uint64_t key;
    uint64_t value;
    bool used;
};

// A zeroed map is empty. To visit it, walk `entries` up to `capacity` and skip the unused.
struct map {
    struct map_entry *entries;
    size_t capacity;
    size_t count;
};

// The value's address, valid until the map changes, or NULL.
uint64_t *map_find(const struct map *map, uint64_t key);

// Adds or replaces. Returns false when memory runs out.
bool map_put(struct map *map, uint64_t key, uint64_t value);
void map_remove(struct map *map, uint64_t key);

// Frees the memory and leaves the map empty.
void map_clear(struct map *map);

#endif
