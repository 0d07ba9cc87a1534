// SPDX-License-Identifier: BSD-3-Clause
// Arithmetic on ranks: rings, powers of two, and folding a communicator onto a power of two.
#ifndef WATTIF_WORKLOAD_COLLECTIVES_RANKS_H
#define WATTIF_WORKLOAD_COLLECTIVES_RANKS_H

#include "workload/collective.h"

// `distance` is at most `size`.
static inline uint32_t ring_after(uint32_t rank, uint32_t distance, uint32_t size)
{
    return distance < size - rank ? rank + distance : distance - (size - rank);
}

static inline uint32_t ring_before(uint32_t rank, uint32_t distance, uint32_t size)
{
    return ring_after(rank, size - distance, size);
}

// Positions count from the root, round the ring.
static inline uint32_t own_position(const struct collective_call *call)
{
    return ring_before(call->rank, call->root, call->size);
}

static inline uint32_t rank_at(const struct collective_call *call, uint32_t position)
{
    return ring_after(call->root, position, call->size);
}

// The members other than `excluded`, in rank order.
static inline uint32_t nth_other(uint32_t nth, uint32_t excluded)
{
    return nth < excluded ? nth : nth + 1;
}

// These take numbers from 1.

static inline uint32_t floor_log2(uint32_t number)
{
    return 31 - (uint32_t)__builtin_clz(number);
}

static inline uint32_t ceil_log2(uint32_t number)
{
    return number == 1 ? 0 : floor_log2(number - 1) + 1;
}

static inline uint32_t floor_power_of_two(uint32_t number)
{
    return 1U << floor_log2(number);
}

static inline bool is_power_of_two(uint32_t number)
{
    return (number & (number - 1)) == 0;
}

// The low `count` bits in reverse order.
static inline uint32_t reverse_bits(uint32_t bits, uint32_t count)
{
    uint32_t reversed = 0;
    for (uint32_t i = 0; i < count; i++) {
        reversed = reversed << 1 | (bits >> i & 1);
    }
    return reversed;
}

// The lowest ranks pair up and one of each pair sits out, which leaves a power of two of players.
enum fold_keeps { KEEP_EVEN, KEEP_ODD };

struct fold {
    uint32_t steps; // log2 of the number of players
    uint32_t pairs;
    enum fold_keeps keeps;
};

static inline struct fold fold_of(uint32_t size, enum fold_keeps keeps)
{
    return (struct fold){floor_log2(size), size - floor_power_of_two(size), keeps};
}

static inline bool fold_is_paired(struct fold fold, uint32_t rank)
{
    return rank / 2 < fold.pairs;
}

static inline bool fold_sits_out(struct fold fold, uint32_t rank)
{
    return fold_is_paired(fold, rank) && rank % 2 != fold.keeps;
}

// The player that `rank` is, or that stands for it.
static inline uint32_t fold_player(struct fold fold, uint32_t rank)
{
    return fold_is_paired(fold, rank) ? rank / 2 : rank - fold.pairs;
}

// The lowest rank that `player` stands for.
static inline uint32_t fold_first_rank(struct fold fold, uint32_t player)
{
    return player < fold.pairs ? 2 * player : player + fold.pairs;
}

static inline uint32_t fold_rank(struct fold fold, uint32_t player)
{
    return player < fold.pairs ? 2 * player + fold.keeps : player + fold.pairs;
}

#endif
