// SPDX-License-Identifier: BSD-3-Clause
// Random collectives of every set and kind finish, and bring each member what it is owed.
#include "support/check.h"

#include "base/array.h"
#include "base/random.h"
#include "collectives/execute.h"
#include "workload/collectives/blocks.h"

enum { SEED = 1, SMALL_SAMPLES = 240, MEDIUM_SIZE = 32, LARGE_SIZE = 256, OCTAVES = 22 };

// clang-format off
static const char *const algorithms[] = {
    "allgather_bruck", "allgather_doubling", "allgather_neighbours", "allgather_ring",
    "allgather_segmented_ring", "allgather_two_calls", "allreduce_binomial", "allreduce_doubling",
    "allreduce_flat", "allreduce_rabenseifner_blocks", "allreduce_rabenseifner_halves",
    "allreduce_rabenseifner_long_last", "allreduce_ring", "allreduce_two_calls", "alltoall_bruck",
    "barrier_binomial", "barrier_dissemination", "barrier_doubling", "barrier_flat", "bcast_binary",
    "bcast_binomial", "bcast_chain", "bcast_flat", "bcast_oversend_doubling", "bcast_oversend_ring",
    "bcast_radix4", "bcast_scatter_doubling", "bcast_scatter_ring", "bcast_split_binary",
    "bcast_spreading", "bcast_swapped_spreading", "direct_downward", "direct_rank_order",
    "direct_rank_order_with_empty", "direct_upward", "direct_upward_with_empty", "direct_xor",
    "gather_binomial", "gather_flat", "gather_flat_with_empty", "gather_invited", "no_messages",
    "reduce_binary", "reduce_binomial", "reduce_chain", "reduce_flat", "reduce_in_order",
    "reduce_rabenseifner_blocks", "reduce_rabenseifner_halves", "reduce_rabenseifner_long_last",
    "reduce_scatter_binomial_flat", "reduce_scatter_butterfly", "reduce_scatter_doubling",
    "reduce_scatter_halving", "reduce_scatter_ring", "reduce_scatter_two_calls",
    "reduce_swapped_binomial", "reduce_swapped_pipeline", "scan_chain", "scan_doubling",
    "scatter_binomial", "scatter_flat", "scatter_flat_with_empty", "tracer_allgather_bruck",
    "tracer_allgather_ring", "tracer_allreduce", "tracer_alltoall_bruck",
    "tracer_alltoall_pairwise", "tracer_alltoallv", "tracer_bcast", "tracer_reduce",
    "tracer_scatter",
};
// clang-format on
static bool exercised[COUNT_OF(algorithms)];

static void note_algorithm(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(algorithms); i++) {
        if (strcmp(algorithms[i], name) == 0) {
            exercised[i] = true;
            return;
        }
    }
    fail_msg("%s is missing from this test's list", name);
}

// How many bytes of the result of `call`'s member depend on the member `from`.
static uint64_t owed_bytes(const struct collective_call *call, uint32_t from)
{
    struct blocks blocks = blocks_of(call);
    switch (call->kind) {
    case COLLECTIVE_BCAST:
    case COLLECTIVE_SCATTER:
    case COLLECTIVE_SCATTERV:
        return from == call->root ? block_size(&blocks, call->rank) : 0;
    case COLLECTIVE_GATHER:
    case COLLECTIVE_GATHERV:
    case COLLECTIVE_REDUCE:
        return call->rank == call->root ? block_size(&blocks, from) : 0;
    case COLLECTIVE_ALLTOALLV:
    case COLLECTIVE_ALLTOALLW:
        return call->bytes_from[from];
    case COLLECTIVE_REDUCE_SCATTER:
        return block_size(&blocks, call->rank);
    case COLLECTIVE_SCAN:
    case COLLECTIVE_EXSCAN:
        return from < call->rank ? call->block_bytes : 0;
    default:
        return block_size(&blocks, from);
    }
}

static bool reduces(enum collective_kind kind)
{
    return kind >= COLLECTIVE_REDUCE;
}

// Do the parts that a member owes to several others differ, or are they copies?
static bool is_personal(enum collective_kind kind)
{
    return kind == COLLECTIVE_SCATTER || kind == COLLECTIVE_SCATTERV ||
           kind == COLLECTIVE_ALLTOALL || has_peer_sizes(kind) ||
           kind == COLLECTIVE_REDUCE_SCATTER || kind == COLLECTIVE_REDUCE_SCATTER_BLOCK;
}

static const char *member_fault(const struct execution *run, uint32_t rank)
{
    const struct collective_call *call = &run->calls[rank].call;
    const struct outcome *outcome = &run->outcomes[rank];
    uint64_t must_receive = 0;
    uint64_t must_send = 0;
    for (uint32_t other = 0; other < call->size; other++) {
        if (other == rank) {
            continue;
        }
        uint64_t in = owed_bytes(call, other);
        uint64_t out = owed_bytes(&run->calls[other].call, rank);
        if ((in > 0 || call->kind == COLLECTIVE_BARRIER) && !outcome->heard_from[other]) {
            return "never hears from a member that it depends on";
        }
        must_receive = reduces(call->kind) ? MAX(must_receive, in) : must_receive + in;
        must_send = is_personal(call->kind) ? must_send + out : MAX(must_send, out);
    }
    if (outcome->received_bytes < must_receive) {
        return "receives too few bytes";
    }
    return outcome->sent_bytes < must_send ? "sends too few bytes" : NULL;
}

// Combining n operands takes n - 1 operations, wherever they are done.
static void check_arithmetic(const struct execution *run)
{
    const struct collective_call *call = &run->calls[0].call;
    uint64_t reduced_bytes = 0;
    for (uint32_t rank = 0; rank < call->size; rank++) {
        reduced_bytes += run->outcomes[rank].reduced_bytes;
    }
    if (!reduces(call->kind) || text_starts_with(run->algorithm, "tracer_")) {
        assert_int_equal(reduced_bytes, 0);
        return;
    }
    uint64_t operands = call->size - (call->kind == COLLECTIVE_EXSCAN && call->size > 1);
    uint64_t bytes = is_personal(call->kind) ? blocks_of(call).total_bytes : call->block_bytes;
    assert_in_range(reduced_bytes, (operands - 1) * bytes, UINT64_MAX);
}

static void check_sample(const struct collective_set *set, struct sample sample, uint32_t octave,
                         struct random *random)
{
    static struct execution run;
    sample.root = random_below(random, sample.size);
    sample.seed = random_below(random, 4) == 0 ? 0 : random_next(random);
    sample.bytes = (1U << octave) / 2 + random_below(random, (1U << octave) / 2);
    if (sample.bytes > 8 && random_below(random, 4) != 0) {
        sample.bytes -= sample.bytes % 8;
    }
    execute(set, &sample, &run);
    note_algorithm(run.algorithm);
    for (uint32_t rank = 0; rank < sample.size; rank++) {
        const char *fault = member_fault(&run, rank);
        if (fault) {
            fail_msg("%s, %s: rank %u %s", run.algorithm, sample_label(&sample).text, rank, fault);
        }
    }
    check_arithmetic(&run);
}

static void check_kind(const struct collective_set *set, struct sample sample)
{
    struct random random = random_stream(SEED, 2 * sample.kind + sample.nonblocking);
    for (uint32_t i = 0; i < SMALL_SAMPLES; i++) {
        sample.size = 1 + random_below(&random, i % 2 ? MEDIUM_SIZE : 8);
        check_sample(set, sample, i / 2 % OCTAVES, &random);
    }
    // Some algorithms are chosen only within one octave of ranks and one of sizes.
    bool cheap = has_root(sample.kind) || sample.kind == COLLECTIVE_ALLREDUCE;
    for (uint32_t octave = 4; octave < OCTAVES - 2; octave += cheap ? 1 : 8) {
        sample.size = MEDIUM_SIZE + random_below(&random, MEDIUM_SIZE);
        check_sample(set, sample, octave, &random);
        sample.size = LARGE_SIZE + random_below(&random, MAX_MEMBERS - LARGE_SIZE);
        check_sample(set, sample, octave, &random);
    }
}

static void check_set(const struct collective_set *set)
{
    for (enum collective_kind kind = 0; kind < COLLECTIVE_KINDS; kind++) {
        check_kind(set, (struct sample){.kind = kind});
        check_kind(set, (struct sample){.kind = kind, .nonblocking = true});
    }
}

TEST(every_algorithm_finishes_and_delivers)
{
    check_set(&mpich_collectives);
    check_set(&openmpi_collectives);
    check_set(&tracer_collectives);
    for (size_t i = 0; i < COUNT_OF(algorithms); i++) {
        if (!exercised[i]) {
            fail_msg("no sample used %s", algorithms[i]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_algorithm_finishes_and_delivers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
