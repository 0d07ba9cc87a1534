// SPDX-License-Identifier: BSD-3-Clause
// The collectives of Open MPI 4.1: `tuned` and `basic` when blocking, `libnbc` when not.
#include "workload/collectives/openmpi.h"

#include "workload/collectives/algorithms.h"
#include "workload/collectives/blocks.h"
#include "workload/collectives/ranks.h"

enum {
    REDUCE_BUFFERS = 2, // a parent receives from one child while it combines another's operand
    NBC_LONG_BYTES = 65536,
    NBC_SEGMENT_BYTES = 8192,
    NBC_FEW_RANKS = 4,
};

// Runs the collective that the library would choose for this kind and size, as a phase.
static bool walk_call(struct walk *walk, enum collective_kind kind, uint64_t block_bytes)
{
    struct collective_call call = *walk->call;
    call.kind = kind;
    call.block_bytes = block_bytes;
    return walk_nested(walk, tuned_plan(&call, tuned_choose(&call)), &call);
}

static bool gather_then_bcast(struct walk *walk)
{
    return walk_call(walk, COLLECTIVE_GATHERV, 0) ||
           walk_call(walk, COLLECTIVE_BCAST, blocks_of(walk->call).total_bytes);
}

static bool reduce_then_bcast(struct walk *walk)
{
    return walk_call(walk, COLLECTIVE_REDUCE, walk->call->block_bytes) ||
           walk_call(walk, COLLECTIVE_BCAST, walk->call->block_bytes);
}

static bool reduce_then_scatter(struct walk *walk)
{
    const struct collective_call *call = walk->call;
    return walk_call(walk, COLLECTIVE_REDUCE, blocks_of(call).total_bytes) ||
           walk_call(walk, has_offsets(call->kind) ? COLLECTIVE_SCATTERV : COLLECTIVE_SCATTER,
                     call->block_bytes);
}

static SCHEDULE(allgather_two_calls, gather_then_bcast);
static SCHEDULE(allreduce_two_calls, reduce_then_bcast);
static SCHEDULE(reduce_scatter_two_calls, reduce_then_scatter);

static bool power_of_two(const struct collective_call *call)
{
    return is_power_of_two(call->size);
}

static bool even_ranks(const struct collective_call *call)
{
    return call->size % 2 == 0;
}

static bool two_elements(const struct collective_call *call)
{
    return element_count(call->block_bytes) >= 2;
}

static bool an_element_each(const struct collective_call *call)
{
    return element_count(call->block_bytes) >= call->size;
}

// Where a call lacks what a choice `needs`, the library runs the `fallback`.
struct meaning {
    const struct schedule *schedule;
    uint32_t width;
    enum tuned_choice fallback;
    bool (*needs)(const struct collective_call *call);
};

// clang-format off
#define PLAIN(schedule, width) {schedule, width, LINEAR, NULL}
#define GUARDED(schedule, needs, fallback) {schedule, 1, fallback, needs}

static const struct meaning meanings[COLLECTIVE_KINDS][TUNED_CHOICES] = {
    [COLLECTIVE_BARRIER] = {
        [LINEAR] = PLAIN(&barrier_flat, 1),
        [DOUBLING] = PLAIN(&barrier_doubling, 1),
        [BRUCK] = PLAIN(&barrier_dissemination, 1),
        [TREE] = PLAIN(&barrier_binomial, 1)},
    [COLLECTIVE_BCAST] = {
        [LINEAR] = PLAIN(&bcast_flat, ALL_AT_ONCE),
        [CHAIN] = PLAIN(&bcast_chain, ALL_AT_ONCE),
        [BINARY] = PLAIN(&bcast_binary, ALL_AT_ONCE),
        [BINOMIAL] = PLAIN(&bcast_spreading, ALL_AT_ONCE),
        [RADIX4] = PLAIN(&bcast_radix4, ALL_AT_ONCE),
        [SPLIT_BINARY] = GUARDED(&bcast_split_binary, two_elements, CHAIN),
        [SCATTER_DOUBLING] = GUARDED(&bcast_scatter_doubling, an_element_each, LINEAR)},
    [COLLECTIVE_GATHER] = {
        [LINEAR] = PLAIN(&gather_flat, 1),
        [LINEAR_SYNC] = PLAIN(&gather_invited, 1),
        [BINOMIAL] = PLAIN(&gather_binomial, 1)},
    [COLLECTIVE_GATHERV] = {[LINEAR] = PLAIN(&gather_flat, 1)},
    [COLLECTIVE_SCATTER] = {
        [LINEAR] = PLAIN(&scatter_flat, 1),
        [LINEAR_AT_ONCE] = PLAIN(&scatter_flat, ALL_AT_ONCE),
        [BINOMIAL] = PLAIN(&scatter_binomial, 1)},
    [COLLECTIVE_SCATTERV] = {[LINEAR] = PLAIN(&scatter_flat, 1)},
    [COLLECTIVE_ALLGATHER] = {
        [TWO_RANKS] = PLAIN(&allgather_ring, 1),
        [RING] = PLAIN(&allgather_ring, 1),
        [BRUCK] = PLAIN(&allgather_bruck, 1),
        [DOUBLING] = GUARDED(&allgather_doubling, power_of_two, BRUCK),
        [NEIGHBOURS] = GUARDED(&allgather_neighbours, even_ranks, RING)},
    [COLLECTIVE_ALLGATHERV] = {
        [TWO_RANKS] = PLAIN(&allgather_ring, 1),
        [RING] = PLAIN(&allgather_ring, 1),
        [BRUCK] = PLAIN(&allgather_bruck, 1),
        [NEIGHBOURS] = GUARDED(&allgather_neighbours, even_ranks, RING),
        [IN_TWO_CALLS] = PLAIN(&allgather_two_calls, 1)},
    [COLLECTIVE_ALLTOALL] = {
        [TWO_RANKS] = PLAIN(&direct_upward, 1),
        [PAIRWISE] = PLAIN(&direct_upward, 1),
        [LINEAR] = PLAIN(&direct_downward, ALL_AT_ONCE),
        [LINEAR_SYNC] = PLAIN(&direct_downward, ALL_AT_ONCE),
        [BRUCK] = PLAIN(&alltoall_bruck, 1)},
    [COLLECTIVE_ALLTOALLV] = {
        [PAIRWISE] = PLAIN(&direct_upward_with_empty, 1),
        [LINEAR] = PLAIN(&direct_rank_order_with_empty, ALL_AT_ONCE)},
    [COLLECTIVE_ALLTOALLW] = {[LINEAR] = PLAIN(&direct_rank_order, ALL_AT_ONCE)},
    [COLLECTIVE_REDUCE] = {
        [LINEAR] = PLAIN(&reduce_flat, 1),
        [CHAIN] = PLAIN(&reduce_chain, REDUCE_BUFFERS),
        [BINARY] = PLAIN(&reduce_binary, REDUCE_BUFFERS),
        [BINOMIAL] = PLAIN(&reduce_binomial, REDUCE_BUFFERS),
        [IN_ORDER] = PLAIN(&reduce_in_order, REDUCE_BUFFERS),
        [RABENSEIFNER] = GUARDED(&reduce_rabenseifner_halves, rabenseifner_fits, LINEAR)},
    [COLLECTIVE_ALLREDUCE] = {
        [LINEAR] = PLAIN(&allreduce_flat, 1),
        [DOUBLING] = PLAIN(&allreduce_doubling, 1),
        [RING] = GUARDED(&allreduce_ring, an_element_each, DOUBLING),
        [RABENSEIFNER] = GUARDED(&allreduce_rabenseifner_halves, rabenseifner_fits, LINEAR),
        [IN_TWO_CALLS] = PLAIN(&allreduce_two_calls, 1)},
    [COLLECTIVE_REDUCE_SCATTER] = {
        [RING] = PLAIN(&reduce_scatter_ring, 1),
        [HALVING] = PLAIN(&reduce_scatter_halving, 1),
        [BUTTERFLY] = PLAIN(&reduce_scatter_butterfly, 1),
        [IN_TWO_CALLS] = PLAIN(&reduce_scatter_two_calls, 1)},
    [COLLECTIVE_REDUCE_SCATTER_BLOCK] = {
        [DOUBLING] = PLAIN(&reduce_scatter_doubling, 1),
        [HALVING] = PLAIN(&reduce_scatter_halving, 1),
        [BUTTERFLY] = PLAIN(&reduce_scatter_butterfly, 1),
        [IN_TWO_CALLS] = PLAIN(&reduce_scatter_two_calls, 1)},
    [COLLECTIVE_SCAN] = {[LINEAR] = PLAIN(&scan_chain, 1)},
    [COLLECTIVE_EXSCAN] = {[LINEAR] = PLAIN(&scan_chain, 1)},
};
// clang-format on

struct collective_plan tuned_plan(const struct collective_call *call, enum tuned_choice choice)
{
    const struct meaning *meaning = &meanings[call->kind][choice];
    if (meaning->needs && !meaning->needs(call)) {
        meaning = &meanings[call->kind][meaning->fallback];
    }
    struct collective_plan plan = plan_of(meaning->schedule, meaning->width);
    if (meaning->schedule == &bcast_scatter_doubling) {
        plan.segment_bytes = element_bytes(call->block_bytes);
    }
    return plan;
}

static struct collective_plan nonblocking_reduce(const struct collective_call *call)
{
    if (call->size > 2 && rabenseifner_fits(call)) {
        return plan_of(&reduce_rabenseifner_halves, 1);
    }
    if (call->size > NBC_FEW_RANKS || call->block_bytes < NBC_LONG_BYTES) {
        return plan_of(&reduce_swapped_binomial, 1);
    }
    struct collective_plan plan = plan_of(&reduce_swapped_pipeline, 1);
    plan.segment_bytes = NBC_SEGMENT_BYTES;
    return plan;
}

static struct collective_plan nonblocking_allreduce(const struct collective_call *call)
{
    if (call->size < NBC_FEW_RANKS || call->block_bytes < NBC_LONG_BYTES) {
        return plan_of(&allreduce_binomial, 1);
    }
    return plan_of(rabenseifner_fits(call) ? &allreduce_rabenseifner_halves : &allreduce_ring, 1);
}

static struct collective_plan nonblocking(const struct collective_call *call)
{
    static const struct schedule *const at_any_size[COLLECTIVE_KINDS] = {
        [COLLECTIVE_BARRIER] = &barrier_dissemination,
        [COLLECTIVE_GATHER] = &gather_flat_with_empty,
        [COLLECTIVE_GATHERV] = &gather_flat_with_empty,
        [COLLECTIVE_SCATTER] = &scatter_flat_with_empty,
        [COLLECTIVE_SCATTERV] = &scatter_flat_with_empty,
        [COLLECTIVE_ALLGATHER] = &direct_rank_order_with_empty,
        [COLLECTIVE_ALLGATHERV] = &direct_upward_with_empty,
        [COLLECTIVE_ALLTOALL] = &direct_rank_order_with_empty,
        [COLLECTIVE_ALLTOALLV] = &direct_rank_order,
        [COLLECTIVE_ALLTOALLW] = &direct_rank_order,
        [COLLECTIVE_REDUCE_SCATTER] = &reduce_scatter_binomial_flat,
        [COLLECTIVE_REDUCE_SCATTER_BLOCK] = &reduce_scatter_binomial_flat,
        [COLLECTIVE_SCAN] = &scan_chain,
        [COLLECTIVE_EXSCAN] = &scan_chain,
    };
    switch (call->kind) {
    case COLLECTIVE_BCAST:
        return plan_of(call->size <= NBC_FEW_RANKS ? &bcast_flat : &bcast_swapped_spreading,
                       ALL_AT_ONCE);
    case COLLECTIVE_REDUCE:
        return nonblocking_reduce(call);
    case COLLECTIVE_ALLREDUCE:
        return nonblocking_allreduce(call);
    default:
        return plan_of(at_any_size[call->kind], ALL_AT_ONCE);
    }
}

// Which calls skip their messages when there is no data at all.
static bool returns_at_once(const struct collective_call *call)
{
    switch (call->kind) {
    case COLLECTIVE_BARRIER:
    case COLLECTIVE_ALLTOALLV:
    case COLLECTIVE_ALLTOALLW:
        return false;
    case COLLECTIVE_BCAST:
    case COLLECTIVE_REDUCE:
    case COLLECTIVE_ALLREDUCE:
    case COLLECTIVE_REDUCE_SCATTER:
    case COLLECTIVE_REDUCE_SCATTER_BLOCK:
    case COLLECTIVE_SCAN:
        return blocks_of(call).total_bytes == 0;
    default:
        return !call->nonblocking && blocks_of(call).total_bytes == 0;
    }
}

static struct collective_plan choose(const struct collective_call *call)
{
    if (returns_at_once(call)) {
        return plan_of(&no_messages, 0);
    }
    return call->nonblocking ? nonblocking(call) : tuned_plan(call, tuned_choose(call));
}

const struct collective_set openmpi_collectives = {"openmpi", choose};
