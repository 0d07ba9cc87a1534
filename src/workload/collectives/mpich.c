// SPDX-License-Identifier: BSD-3-Clause
// The choices of MPICH 4.0.2 for a communicator with one rank per node.
#include "workload/collectives/algorithms.h"
#include "workload/collectives/blocks.h"
#include "workload/collectives/ranks.h"

#define KIB UINT64_C(1024)
#define ANY UINT64_MAX

enum {
    THROTTLE = 32,              // MPIR_CVAR_ALLTOALL_THROTTLE
    RING_SEGMENT_BYTES = 32768, // MPIR_CVAR_ALLGATHERV_PIPELINE_MSG_SIZE
};

// The first rule that a call meets is taken, and the last one of a kind takes every call.
struct rule {
    uint64_t max_bytes; // of what deciding_bytes() gives
    const struct schedule *schedule;
    uint32_t width;
    bool (*only_if)(const struct collective_call *call);
};

static bool few_ranks(const struct collective_call *call)
{
    return call->size < 8;
}

static bool many_ranks(const struct collective_call *call)
{
    return call->size > 8;
}

static bool power_of_two(const struct collective_call *call)
{
    return is_power_of_two(call->size);
}

static bool few_elements(const struct collective_call *call)
{
    return !rabenseifner_fits(call);
}

#define RULES(...) ((const struct rule[]){__VA_ARGS__})
#define ALWAYS(schedule, width) RULES({ANY, schedule, width, NULL})
#define UNLESS_EMPTY(...) RULES({0, &no_messages, 0, NULL}, __VA_ARGS__)

// clang-format off
static const struct rule *const blocking_rules[COLLECTIVE_KINDS] = {
    [COLLECTIVE_BARRIER] = ALWAYS(&barrier_dissemination, 1),
    [COLLECTIVE_BCAST] = UNLESS_EMPTY(
        {ANY, &bcast_binomial, 1, few_ranks},
        {12 * KIB, &bcast_binomial, 1, NULL},
        {512 * KIB, &bcast_scatter_doubling, 1, power_of_two},
        {ANY, &bcast_scatter_ring, 1, NULL}),
    [COLLECTIVE_GATHER] = UNLESS_EMPTY({ANY, &gather_binomial, 1, NULL}),
    [COLLECTIVE_GATHERV] = ALWAYS(&gather_flat, ALL_AT_ONCE),
    [COLLECTIVE_SCATTER] = UNLESS_EMPTY({ANY, &scatter_binomial, 1, NULL}),
    [COLLECTIVE_SCATTERV] = ALWAYS(&scatter_flat, ALL_AT_ONCE),
    [COLLECTIVE_ALLGATHER] = UNLESS_EMPTY(
        {512 * KIB - 1, &allgather_doubling, 1, power_of_two},
        {80 * KIB - 1, &allgather_bruck, 1, NULL},
        {ANY, &allgather_ring, 1, NULL}),
    [COLLECTIVE_ALLGATHERV] = UNLESS_EMPTY(
        {512 * KIB - 1, &allgather_doubling, 1, power_of_two},
        {80 * KIB - 1, &allgather_bruck, 1, NULL},
        {ANY, &allgather_segmented_ring, 1, NULL}),
    [COLLECTIVE_ALLTOALL] = UNLESS_EMPTY(
        {256, &alltoall_bruck, 1, many_ranks},
        {32 * KIB, &direct_downward, THROTTLE, NULL},
        {ANY, &direct_xor, 1, power_of_two},
        {ANY, &direct_upward, 1, NULL}),
    [COLLECTIVE_ALLTOALLV] = ALWAYS(&direct_downward, THROTTLE),
    [COLLECTIVE_ALLTOALLW] = ALWAYS(&direct_downward, THROTTLE),
    [COLLECTIVE_REDUCE] = UNLESS_EMPTY(
        {2 * KIB, &reduce_binomial, 1, NULL},
        {ANY, &reduce_binomial, 1, few_elements},
        {ANY, &reduce_rabenseifner_blocks, 1, NULL}),
    [COLLECTIVE_ALLREDUCE] = UNLESS_EMPTY(
        {8, &allreduce_doubling, 1, NULL},
        {ANY, &allreduce_doubling, 1, few_elements},
        {ANY, &allreduce_rabenseifner_blocks, 1, NULL}),
    [COLLECTIVE_REDUCE_SCATTER] = UNLESS_EMPTY(
        {512 * KIB - 1, &reduce_scatter_halving, 1, NULL},
        {ANY, &direct_upward_with_empty, 1, NULL}),
    [COLLECTIVE_REDUCE_SCATTER_BLOCK] = UNLESS_EMPTY(
        {512 * KIB - 1, &reduce_scatter_halving, 1, NULL},
        {ANY, &direct_upward_with_empty, 1, NULL}),
    [COLLECTIVE_SCAN] = UNLESS_EMPTY({ANY, &scan_doubling, 1, NULL}),
    [COLLECTIVE_EXSCAN] = UNLESS_EMPTY({ANY, &scan_doubling, 1, NULL}),
};

// Only where they differ from the blocking ones.
static const struct rule *const nonblocking_rules[COLLECTIVE_KINDS] = {
    [COLLECTIVE_BCAST] = RULES(
        {ANY, &bcast_binomial, ALL_AT_ONCE, few_ranks},
        {12 * KIB - 1, &bcast_binomial, ALL_AT_ONCE, NULL},
        {512 * KIB - 1, &bcast_oversend_doubling, 1, power_of_two},
        {ANY, &bcast_oversend_ring, 1, NULL}),
    [COLLECTIVE_ALLTOALL] = UNLESS_EMPTY(
        {2 * KIB, &alltoall_bruck, 1, many_ranks},
        {32 * KIB, &direct_downward, THROTTLE, NULL},
        {ANY, &direct_xor, 1, power_of_two},
        {ANY, &direct_upward, 1, NULL}),
    [COLLECTIVE_REDUCE] = UNLESS_EMPTY(
        {2 * KIB, &reduce_binomial, 1, NULL},
        {ANY, &reduce_binomial, 1, few_elements},
        {ANY, &reduce_rabenseifner_long_last, 1, NULL}),
    [COLLECTIVE_ALLREDUCE] = RULES(
        {2 * KIB, &allreduce_doubling, 1, NULL},
        {ANY, &allreduce_doubling, 1, few_elements},
        {ANY, &allreduce_rabenseifner_long_last, 1, NULL}),
};
// clang-format on

static uint64_t deciding_bytes(const struct collective_call *call)
{
    switch (call->kind) {
    case COLLECTIVE_ALLGATHER:
    case COLLECTIVE_ALLGATHERV:
    case COLLECTIVE_REDUCE_SCATTER:
        return blocks_of(call).total_bytes;
    case COLLECTIVE_REDUCE_SCATTER_BLOCK:
        // The non-blocking one holds its count of elements against the limit in bytes.
        return call->size *
               (call->nonblocking ? element_count(call->block_bytes) : call->block_bytes);
    default:
        return call->block_bytes;
    }
}

// Only the non-blocking ring lets its segments grow to the shortest block.
static uint64_t ring_segment_bytes(const struct collective_call *call)
{
    uint64_t shortest = call->nonblocking ? UINT64_MAX : 0;
    for (uint32_t i = 0; i < call->size && shortest > RING_SEGMENT_BYTES; i++) {
        shortest = MIN(shortest, call->offsets[i + 1] - call->offsets[i]);
    }
    return MAX(shortest, RING_SEGMENT_BYTES);
}

static struct collective_plan choose(const struct collective_call *call)
{
    const struct rule *rule = call->nonblocking && nonblocking_rules[call->kind]
                                  ? nonblocking_rules[call->kind]
                                  : blocking_rules[call->kind];
    uint64_t bytes = deciding_bytes(call);
    while (bytes > rule->max_bytes || (rule->only_if && !rule->only_if(call))) {
        rule++;
    }
    struct collective_plan plan = plan_of(rule->schedule, rule->width);
    if (rule->schedule == &allgather_segmented_ring) {
        plan.segment_bytes = ring_segment_bytes(call);
    }
    return plan;
}

const struct collective_set mpich_collectives = {"mpich", choose};
