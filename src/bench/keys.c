// SPDX-License-Identifier: BSD-3-Clause
// A radix sort, and merges in place that do not branch on the keys.
#include "bench/keys.h"

#include <string.h>

#include "base/random.h"

enum { DIGIT_BITS = 11, BUCKETS = 1 << DIGIT_BITS, PASSES = 3, KEYS_PER_LINE = 16 };

uint32_t keys_input(uint64_t index)
{
    return (uint32_t)random_stream(0, index).state;
}

static inline size_t digit_of(uint32_t key, unsigned pass)
{
    return key >> pass * DIGIT_BITS & (BUCKETS - 1);
}

// The hardware cannot follow 2,048 streams of writes, so each fetches its next line itself.
static inline void scatter(const uint32_t *from, uint32_t *to, size_t count, unsigned pass,
                           size_t next[BUCKETS])
{
    size_t start = 0;
    for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
        size_t length = next[bucket];
        next[bucket] = start;
        start += length;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t key = from[i];
        size_t place = next[digit_of(key, pass)]++;
        to[place] = key;
        __builtin_prefetch(to + place + KEYS_PER_LINE, 1);
    }
}

void keys_sort(uint32_t *keys, uint32_t *sorted, size_t count)
{
    size_t lengths[PASSES][BUCKETS] = {0};
    for (size_t i = 0; i < count; i++) {
        lengths[0][digit_of(keys[i], 0)]++;
        lengths[1][digit_of(keys[i], 1)]++;
        lengths[2][digit_of(keys[i], 2)]++;
    }
    scatter(keys, sorted, count, 0, lengths[0]);
    scatter(sorted, keys, count, 1, lengths[1]);
    scatter(keys, sorted, count, 2, lengths[2]);
}

// From the back, where the gap is.
void keys_replace_largest(uint32_t *keys, size_t count, const uint32_t *arrivals, size_t replaced)
{
    size_t kept = count - replaced;
    while (kept > 0 && replaced > 0) {
        uint32_t own = keys[kept - 1];
        uint32_t other = arrivals[replaced - 1];
        bool takes_own = own > other;
        keys[kept + replaced - 1] = takes_own ? own : other;
        kept -= takes_own;
        replaced -= !takes_own;
    }
    memcpy(keys, arrivals, replaced * sizeof *keys);
}

void keys_replace_smallest(uint32_t *keys, size_t count, const uint32_t *arrivals, size_t replaced)
{
    size_t next_own = replaced;
    size_t taken = 0;
    while (next_own < count && taken < replaced) {
        uint32_t own = keys[next_own];
        uint32_t other = arrivals[taken];
        bool takes_own = own < other;
        keys[next_own - replaced + taken] = takes_own ? own : other;
        next_own += takes_own;
        taken += !takes_own;
    }
    memcpy(keys + count - (replaced - taken), arrivals + taken, (replaced - taken) * sizeof *keys);
}

bool keys_are_sorted(const uint32_t *keys, size_t count)
{
    bool is_sorted = true;
    for (size_t i = 1; i < count; i++) {
        is_sorted &= keys[i - 1] <= keys[i];
    }
    return is_sorted;
}

uint64_t keys_checksum(const uint32_t *keys, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += hash_mix(keys[i] + UINT64_C(1));
    }
    return sum;
}
