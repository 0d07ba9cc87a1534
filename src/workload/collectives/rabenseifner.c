// SPDX-License-Identifier: BSD-3-Clause
// Long reductions as a reduce-scatter by recursive halving, then a gather or an allgather that
// retraces its steps (Rabenseifner's algorithm).
#include "workload/collectives/algorithms.h"
#include "workload/collectives/phases.h"

// Where the libraries' versions differ.
struct rabenseifner {
    enum fold_keeps keeps;
    bool (*fold_in)(struct walk *walk, struct fold fold, uint64_t bytes);
    // The bytes that `player` is in charge of after `steps` halvings.
    uint64_t (*share)(uint64_t bytes, struct fold fold, uint32_t player, uint32_t steps);
};

// The vector is cut into one block per player beforehand.
static uint64_t share_of_blocks(uint64_t bytes, struct fold fold, uint32_t player, uint32_t steps)
{
    struct blocks blocks = blocks_balanced(bytes, 1U << fold.steps);
    uint32_t count = blocks.count >> steps;
    return blocks_run(&blocks, reverse_bits(player, steps) * count, count);
}

// The same, but the last block takes all the elements that are left over.
static uint64_t share_of_long_last(uint64_t bytes, struct fold fold, uint32_t player,
                                   uint32_t steps)
{
    struct blocks blocks = blocks_balanced(bytes, 1U << fold.steps);
    bool has_last = (player + 1) % (1U << steps) == 0;
    return (blocks.count >> steps) * blocks.each_bytes + (has_last ? blocks.spare_bytes : 0);
}

// Each step halves what is left, and the higher player gets the odd element.
static uint64_t share_of_halves(uint64_t bytes, struct fold fold, uint32_t player, uint32_t steps)
{
    (void)fold;
    return ((element_count(bytes) + player % (1U << steps)) >> steps) * element_bytes(bytes);
}

// Both members of a pair combine a half, and the odd one then hands its half over.
static bool fold_in_by_halves(struct walk *walk, struct fold fold, uint64_t bytes)
{
    uint32_t rank = walk->call->rank;
    if (!fold_is_paired(fold, rank)) {
        return false;
    }
    uint64_t own_bytes = share_of_halves(bytes, fold, rank, 1);
    if (in_rounds(walk, 1)) {
        round_combine(walk->round, rank ^ 1, own_bytes);
        round_send(walk->round, rank ^ 1, bytes - own_bytes);
        return true;
    }
    return fold_sits_out(fold, rank) ? then_send(walk, rank ^ 1, own_bytes)
                                     : then_receive(walk, rank ^ 1, bytes - own_bytes);
}

static uint64_t share(const struct walk *walk, uint32_t player, uint32_t steps)
{
    return walk->options.variant->share(walk->call->block_bytes,
                                        fold_of(walk->call->size, walk->options.variant->keeps),
                                        player, steps);
}

static bool reduce_scatter(struct walk *walk, struct fold fold)
{
    const struct collective_call *call = walk->call;
    if (walk->options.variant->fold_in(walk, fold, call->block_bytes)) {
        return true;
    }
    if (fold_sits_out(fold, call->rank) || !in_rounds(walk, fold.steps)) {
        return false;
    }
    uint32_t step = walk->index;
    uint32_t player = fold_player(fold, call->rank);
    uint32_t partner = player ^ (1U << step);
    round_combine(walk->round, fold_rank(fold, partner), share(walk, player, step + 1));
    round_send(walk->round, fold_rank(fold, partner), share(walk, partner, step + 1));
    return true;
}

static bool allreduce(struct walk *walk)
{
    const struct collective_call *call = walk->call;
    struct fold fold = fold_of(call->size, walk->options.variant->keeps);
    if (reduce_scatter(walk, fold)) {
        return true;
    }
    if (fold_sits_out(fold, call->rank) || !in_rounds(walk, fold.steps)) {
        return fold_out(walk, fold, call->block_bytes);
    }
    uint32_t step = fold.steps - 1 - walk->index;
    uint32_t player = fold_player(fold, call->rank);
    uint32_t partner = player ^ (1U << step);
    round_receive(walk->round, fold_rank(fold, partner), share(walk, partner, step + 1));
    round_send(walk->round, fold_rank(fold, partner), share(walk, player, step + 1));
    return true;
}

// The shares flow to the player `sink`, who is the root.
static bool gather(struct walk *walk, struct fold fold, uint32_t player, uint32_t sink)
{
    // A player leaves at the highest bit in which it differs from the sink.
    uint32_t last_step = player == sink ? 0 : floor_log2(player ^ sink);
    if (!in_rounds(walk, fold.steps - last_step)) {
        return false;
    }
    uint32_t step = fold.steps - 1 - walk->index;
    uint32_t partner = player ^ (1U << step);
    uint32_t peer = partner == sink ? walk->call->root : fold_rank(fold, partner);
    if (player != sink && step == last_step) {
        round_send(walk->round, peer, share(walk, player, step + 1));
    } else {
        round_receive(walk->round, peer, share(walk, partner, step + 1));
    }
    return true;
}

static bool reduce(struct walk *walk)
{
    const struct collective_call *call = walk->call;
    struct fold fold = fold_of(call->size, walk->options.variant->keeps);
    if (reduce_scatter(walk, fold)) {
        return true;
    }
    uint32_t sink = fold_player(fold, call->root);
    if (fold_sits_out(fold, call->root)) {
        // The root takes over player 0's share and its place.
        sink = 0;
        uint64_t bytes = share(walk, sink, fold.steps);
        if (call->rank == fold_rank(fold, sink)) {
            return then_send(walk, call->root, bytes);
        }
        if (call->rank == call->root) {
            return then_receive(walk, fold_rank(fold, sink), bytes) ||
                   gather(walk, fold, sink, sink);
        }
    }
    return !fold_sits_out(fold, call->rank) &&
           gather(walk, fold, fold_player(fold, call->rank), sink);
}

bool rabenseifner_fits(const struct collective_call *call)
{
    return element_count(call->block_bytes) >= floor_power_of_two(call->size);
}

SCHEDULE(reduce_rabenseifner_blocks, reduce,
         .options.variant = &(const struct rabenseifner){KEEP_EVEN, fold_in, share_of_blocks});
SCHEDULE(reduce_rabenseifner_long_last, reduce,
         .options.variant = &(const struct rabenseifner){KEEP_EVEN, fold_in, share_of_long_last});
SCHEDULE(reduce_rabenseifner_halves, reduce,
         .options.variant = &(const struct rabenseifner){KEEP_EVEN, fold_in_by_halves,
                                                         share_of_halves});
SCHEDULE(allreduce_rabenseifner_blocks, allreduce,
         .options.variant = &(const struct rabenseifner){KEEP_ODD, fold_in, share_of_blocks});
SCHEDULE(allreduce_rabenseifner_long_last, allreduce,
         .options.variant = &(const struct rabenseifner){KEEP_ODD, fold_in, share_of_long_last});
SCHEDULE(allreduce_rabenseifner_halves, allreduce,
         .options.variant = &(const struct rabenseifner){KEEP_EVEN, fold_in_by_halves,
                                                         share_of_halves});
