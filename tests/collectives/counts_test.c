// SPDX-License-Identifier: BSD-3-Clause
// Message and byte counts against closed forms, and TraceR's rounds one by one.
#include "support/check.h"

#include <inttypes.h>

#include "base/array.h"
#include "base/text.h"
#include "workload/collective.h"

#define KIB UINT64_C(1024)
#define MIB (KIB * KIB)
#define MILLION (UINT64_C(1) << 20)

static struct round_message room[2][MILLION];

struct form {
    const struct collective_set *set;
    enum collective_kind kind;
    uint32_t size;
    uint64_t block_bytes;
    uint64_t messages;
    uint64_t bytes;
};

static void check_forms(const struct form *forms, size_t count)
{
    for (const struct form *form = forms; form < forms + count; form++) {
        struct collective_call call = {
            .kind = form->kind, .size = form->size, .block_bytes = form->block_bytes};
        struct collective_plan plan = form->set->choose(&call);
        struct round round = {.receives = room[0], .sends = room[1]};
        uint64_t messages = 0;
        uint64_t bytes = 0;
        for (call.rank = 0; call.rank < call.size; call.rank++) {
            for (uint32_t index = 0; collective_round(&plan, &call, index, &round); index++) {
                messages += round.send_count;
                for (uint32_t i = 0; i < round.send_count; i++) {
                    bytes += round.sends[i].bytes;
                }
            }
        }
        if (messages != form->messages || bytes != form->bytes) {
            fail_msg("%s on %u ranks sends %" PRIu64 " messages and %" PRIu64 " bytes",
                     plan.algorithm->name, form->size, messages, bytes);
        }
    }
}

#define MPICH &mpich_collectives
#define OPENMPI &openmpi_collectives
#define TRACER &tracer_collectives

TEST(counts_follow_the_closed_forms)
{
    static const struct form forms[] = {
        // P ceil(log P) empty messages.
        {MPICH, COLLECTIVE_BARRIER, 100, 0, 100 * 7, 0},
        // A tree has P - 1 edges.
        {MPICH, COLLECTIVE_BCAST, 100, 64, 99, 99 * 64},
        {OPENMPI, COLLECTIVE_REDUCE, 100, 64, 99, 99 * 64},
        {TRACER, COLLECTIVE_ALLREDUCE, 100, MIB, 2 * 99, MIB * 2 * 99},
        // A block crosses as many edges as its position has bits set: P/2 log P in all.
        {MPICH, COLLECTIVE_GATHER, 64, 8, 63, 32 * 6 * 8},
        {TRACER, COLLECTIVE_SCATTER, 64, 8, 63, 32 * 6 * 8},
        // That scatter, then a ring.
        {MPICH, COLLECTIVE_BCAST, 64, MIB, 63 + 64 * 63, 32 * 6 * (MIB / 64) + 63 * MIB},
        // Every Allgather moves P (P - 1) blocks: by doubling, Bruck, ring and neighbours.
        {MPICH, COLLECTIVE_ALLGATHER, 64, 8, 64 * 6, 64 * 63 * 8},
        {MPICH, COLLECTIVE_ALLGATHER, 100, 8, 100 * 7, 100 * 99 * 8},
        {MPICH, COLLECTIVE_ALLGATHER, 100, MIB, 100 * 99, MIB * 100 * 99},
        {OPENMPI, COLLECTIVE_ALLGATHER, 100, KIB, 100 * 50, KIB * 100 * 99},
        // Bruck's Alltoall sends half the buffer log P times.
        {MPICH, COLLECTIVE_ALLTOALL, 64, 8, 64 * 6, 64 * 6 * 32 * 8},
        {MPICH, COLLECTIVE_ALLTOALL, 100, KIB, 100 * 99, KIB * 100 * 99},
        // 64 players double, and 36 pairs fold in and out.
        {MPICH, COLLECTIVE_ALLREDUCE, 100, 8, 64 * 6 + 2 * 36, (64 * 6 + 2 * 36) * 8},
        // Rabenseifner: 2 (P - 1) / P of the vector from each member.
        {MPICH, COLLECTIVE_ALLREDUCE, 64, MIB, 2 * 64 * 6, MIB * 2 * 63},
        {OPENMPI, COLLECTIVE_ALLREDUCE, 64, MIB, 2 * 64 * 6, MIB * 2 * 63},
        {MPICH, COLLECTIVE_REDUCE_SCATTER_BLOCK, 64, 8, 64 * 6, 64 * 63 * 8},
        {MPICH, COLLECTIVE_SCAN, 64, 8, 64 * 6, 64 * 6 * 8},
        {OPENMPI, COLLECTIVE_SCAN, 64, 8, 63, 63 * 8},
        // TraceR's Bruck, with the fourth step that 9 ranks need, and untrimmed.
        {TRACER, COLLECTIVE_ALLTOALL, 9, 64, 9 * 4, 9 * 4 * (9 * 64 / 2)},
        {TRACER, COLLECTIVE_ALLGATHER, 9, 64, 9 * 4, 9 * (1 + 2 + 4 + 8) * 64},
        // Each side of its thresholds.
        {TRACER, COLLECTIVE_ALLTOALL, 8, 512, 8 * 3, 8 * 3 * 4 * 512},
        {TRACER, COLLECTIVE_ALLTOALL, 8, 513, 8 * 7, 8 * 7 * 513},
        {TRACER, COLLECTIVE_ALLGATHER, 8, 20480, 8 * 3, 8 * 7 * 20480},
        {TRACER, COLLECTIVE_ALLGATHER, 8, 20481, 8 * 7, 8 * 7 * 20481},
    };
    check_forms(forms, COUNT_OF(forms));
}

TEST(logarithmic_algorithms_handle_a_million_ranks)
{
    static const struct form forms[] = {
        {OPENMPI, COLLECTIVE_BCAST, MILLION, 8, MILLION - 1, (MILLION - 1) * 8},
        {MPICH, COLLECTIVE_GATHER, MILLION, MIB, MILLION - 1, MILLION / 2 * 20 * MIB},
        {MPICH, COLLECTIVE_ALLREDUCE, MILLION, 8, MILLION * 20, MILLION * 20 * 8},
    };
    check_forms(forms, COUNT_OF(forms));
}

// For example "down <0:8; down >3:8 >4:8; +2": pace, receives, sends and overheads.
static struct label tracer_rounds(struct collective_call call)
{
    static const char *const paces[PACES] = {"mpi", "down", "up", "step", "batch", "scatter"};
    struct collective_plan plan = tracer_collectives.choose(&call);
    struct round round = {.receives = room[0], .sends = room[1]};
    struct label text = {""};
    for (uint32_t index = 0; collective_round(&plan, &call, index, &round); index++) {
        bool empty = round.receive_count + round.send_count == 0;
        label_append(&text, "%s%s", index ? "; " : "", empty ? "" : paces[round.pace]);
        for (uint32_t i = 0; i < round.receive_count; i++) {
            label_append(&text, " <%u:%" PRIu64, round.receives[i].peer, round.receives[i].bytes);
        }
        for (uint32_t i = 0; i < round.send_count; i++) {
            label_append(&text, " >%u:%" PRIu64, round.sends[i].peer, round.sends[i].bytes);
        }
        if (round.overheads > 0) {
            label_append(&text, "+%u", round.overheads);
        }
    }
    return text;
}

#define assert_rounds(expected, of, ...) \
    assert_string_equal( \
        tracer_rounds((struct collective_call){.kind = COLLECTIVE_##of, __VA_ARGS__}).text, \
        expected)

TEST(tracer_trees_count_from_the_root)
{
    assert_rounds("down <2:8; down >5:8 >0:8; +2", BCAST, .size = 6, .rank = 3, .root = 2,
                  .block_bytes = 8);
    assert_rounds("up <0:8 <5:8; up >2:8; +2", REDUCE, .size = 6, .rank = 3, .root = 2,
                  .block_bytes = 8);
    assert_rounds("up <2:0 <1:0; +1; down >1:0 >2:0; +2", BARRIER, .size = 6);
    assert_rounds("up >2:8; +1; down <2:8; +2", ALLREDUCE, .size = 6, .rank = 5, .block_bytes = 8);
    assert_rounds("scatter <0:24; scatter >6:8; scatter >5:8; +2", SCATTER, .size = 7, .rank = 4,
                  .block_bytes = 8);
}

TEST(tracer_steps_go_the_documented_way_round)
{
    assert_rounds("step <2:12 >1:12; step <1:12 >2:12; +2", ALLTOALL, .size = 3, .block_bytes = 8);
    assert_rounds("step <2:600 >1:600; step <1:600 >2:600; +2", ALLTOALL, .size = 3,
                  .block_bytes = 600);
    assert_rounds("step <0:600 >0:600; step <3:600 >3:600; step <2:600 >2:600; +2", ALLTOALL,
                  .size = 4, .rank = 1, .block_bytes = 600);
    static const uint64_t offsets[] = {0, 1, 11, 111};
    assert_rounds("step <1:10 >2:1; step <2:101 >1:11; +2", ALLGATHERV, .size = 3,
                  .offsets = offsets);
}

TEST(tracer_alltoallv_serves_32_peers_at_a_time_and_skips_empty_pairs)
{
    static const uint64_t to[40] = {[0] = 9, [1] = 1, [32] = 2, [33] = 3};
    static const uint64_t from[40] = {[0] = 9, [8] = 4, [7] = 5};
    assert_rounds("batch <8:4 >1:1 >32:2; batch <7:5 >33:3; +2", ALLTOALLV, .size = 40,
                  .bytes_to = to, .bytes_from = from);
}

TEST(tracer_borrows_the_rest_from_mpich)
{
    assert_rounds("mpi <1:8; mpi <2:16", GATHER, .size = 4, .block_bytes = 8);
    assert_rounds("mpi >2:8 >1:8", BCAST, .nonblocking = true, .size = 4, .block_bytes = 8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_follow_the_closed_forms),
        cmocka_unit_test(logarithmic_algorithms_handle_a_million_ranks),
        cmocka_unit_test(tracer_trees_count_from_the_root),
        cmocka_unit_test(tracer_steps_go_the_documented_way_round),
        cmocka_unit_test(tracer_alltoallv_serves_32_peers_at_a_time_and_skips_empty_pairs),
        cmocka_unit_test(tracer_borrows_the_rest_from_mpich),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
