// SPDX-License-Identifier: BSD-3-Clause
// Seeded random streams and hashing that give the same numbers on every machine.
#ifndef WATTIF_BASE_RANDOM_H
#define WATTIF_BASE_RANDOM_H

#include <stdint.h>

// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
static inline uint64_t hash_mix(uint64_t x)
{
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

// FNV-1a, continued from `hash`.
static inline uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++) {
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
    }
    return hash;
}

struct random {
    uint64_t state;
};

// Stream number `stream` of the family that `seed` selects.
static inline struct random random_stream(uint64_t seed, uint64_t stream)
{
    return (struct random){hash_mix(hash_mix(seed + 1) + stream)};
}

static inline uint64_t random_next(struct random *random)
{
    random->state += 0x9e3779b97f4a7c15U;
    return hash_mix(random->state);
}

// A number from 0 to bound - 1.
static inline uint32_t random_below(struct random *random, uint32_t bound)
{
    return (uint32_t)(((random_next(random) >> 32) * bound) >> 32);
}

// From 0 up to, but not including, 1.
static inline double random_share(struct random *random)
{
    return (double)(random_next(random) >> 11) * 0x1p-53;
}

#endif
