// SPDX-License-Identifier: BSD-3-Clause
// A hash map with linear probing.
#include "base/map.h"

#include <stdlib.h>

#include "base/random.h"

// The entry that holds `key`, or the unused one where it belongs.
static inline struct map_entry *probe(const struct map *map, uint64_t key)
{
    size_t mask = map->capacity - 1;
    size_t at = hash_mix(key) & mask;
    while (map->entries[at].used && map->entries[at].key != key) {
        at = (at + 1) & mask;
    }
    return &map->entries[at];
}

static bool enlarge(struct map *map)
{
    struct map larger = {.capacity = map->capacity ? map->capacity * 2 : 16, .count = map->count};
    larger.entries = calloc(larger.capacity, sizeof *larger.entries);
    if (!larger.entries) {
        return false;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].used) {
            *probe(&larger, map->entries[i].key) = map->entries[i];
        }
    }
    free(map->entries);
    *map = larger;
    return true;
}

uint64_t *map_find(const struct map *map, uint64_t key)
{
    if (map->count == 0) {
        return NULL;
    }
    struct map_entry *entry = probe(map, key);
    return entry->used ? &entry->value : NULL;
}

bool map_put(struct map *map, uint64_t key, uint64_t value)
{
    if (map->count * 2 >= map->capacity && !enlarge(map)) {
        return false;
    }
    struct map_entry *entry = probe(map, key);
    map->count += !entry->used;
    *entry = (struct map_entry){key, value, true};
    return true;
}

void map_remove(struct map *map, uint64_t key)
{
    if (map->count == 0) {
        return;
    }
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(probe(map, key) - map->entries);
    if (!map->entries[hole].used) {
        return;
    }
    // Later entries of the run move back, so that no tombstones pile up.
    for (size_t at = (hole + 1) & mask; map->entries[at].used; at = (at + 1) & mask) {
        size_t home = hash_mix(map->entries[at].key) & mask;
        if (((at - home) & mask) >= ((at - hole) & mask)) {
            map->entries[hole] = map->entries[at];
            hole = at;
        }
    }
    map->entries[hole].used = false;
    map->count--;
}

void map_clear(struct map *map)
{
    free(map->entries);
    *map = (struct map){0};
}
