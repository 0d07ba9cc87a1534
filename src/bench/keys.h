// SPDX-License-Identifier: BSD-3-Clause
// Sorting and merging the keys of one rank.
#ifndef WATTIF_BENCH_KEYS_H
#define WATTIF_BENCH_KEYS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The key at that place of the whole input, whichever rank holds it.
uint32_t keys_input(uint64_t index);

// Leaves them sorted in `sorted`, and uses `keys` as scratch space.
void keys_sort(uint32_t *keys, uint32_t *sorted, size_t count);

// Both lists are sorted. These drop the `replaced` largest or smallest of `keys`, and merge as many
// `arrivals` into the rest.
void keys_replace_largest(uint32_t *keys, size_t count, const uint32_t *arrivals, size_t replaced);
void keys_replace_smallest(uint32_t *keys, size_t count, const uint32_t *arrivals, size_t replaced);

bool keys_are_sorted(const uint32_t *keys, size_t count);

// It does not depend on their order, and that of two lists together is the sum of theirs.
uint64_t keys_checksum(const uint32_t *keys, size_t count);

#endif
