// SPDX-License-Identifier: BSD-3-Clause
// A seeded shuffle of the numbers below a count, which is computed rather than stored.
#ifndef WATTIF_BASE_BIJECTION_H
#define WATTIF_BASE_BIJECTION_H

// A Feistel network shuffles the next power of four, and is applied again until the result is
// below the count (Black and Rogaway, 2002). That takes fewer than four tries on average.

#include "base/random.h"

enum { BIJECTION_ROUNDS = 6 };

struct bijection {
    uint64_t count;
    uint64_t key;
    unsigned half_bits;
};

// `count` is from 1 to 2^62.
static inline struct bijection bijection_make(uint64_t count, uint64_t seed)
{
    struct bijection bijection = {count, hash_mix(seed + 1), 1};
    while (UINT64_C(1) << 2 * bijection.half_bits < count) {
        bijection.half_bits++;
    }
    return bijection;
}

// Each round changes one half by a hash of the other, and so undoes itself.
static inline uint64_t bijection_round(const struct bijection *bijection, uint64_t x,
                                       unsigned round)
{
    uint64_t mask = (UINT64_C(1) << bijection->half_bits) - 1;
    unsigned changed = round % 2 * bijection->half_bits;
    uint64_t kept = x >> (bijection->half_bits - changed) & mask;
    return x ^ (hash_mix(bijection->key + kept * BIJECTION_ROUNDS + round) & mask) << changed;
}

static inline uint64_t bijection_apply(const struct bijection *bijection, uint64_t x)
{
    do {
        for (unsigned round = 0; round < BIJECTION_ROUNDS; round++) {
            x = bijection_round(bijection, x, round);
        }
    } while (x >= bijection->count);
    return x;
}

static inline uint64_t bijection_undo(const struct bijection *bijection, uint64_t x)
{
    do {
        for (unsigned round = BIJECTION_ROUNDS; round-- > 0;) {
            x = bijection_round(bijection, x, round);
        }
    } while (x >= bijection->count);
    return x;
}

#endif
