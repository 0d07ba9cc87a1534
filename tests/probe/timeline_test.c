// SPDX-License-Identifier: BSD-3-Clause
// Aligning the clocks of two hosts, with made-up readings.
#include "support/check.h"

#include <stdio.h>

#include "record/timeline.h"

// A rank that starts at true time 0, and is in a barrier from 1000 to 1100 ns.
static struct spool_rank rank_on(const char *host, uint64_t first_tick, uint64_t ticks_per_ns,
                                 int64_t wall_error_ns)
{
    struct spool_rank rank = {.path = "present"};
    rank.header = (struct spool_header){
        .uses_counter = true,
        .first = {first_tick, 500},
        .last = {first_tick + 4000 * ticks_per_ns, 4500},
        .first_wall_ns = (uint64_t)(1700000000000000000 + wall_error_ns),
        .meeting_count = 1,
        .meetings = {{first_tick + 1000 * ticks_per_ns, first_tick + 1100 * ticks_per_ns}},
    };
    snprintf(rank.header.host, sizeof rank.header.host, "%s", host);
    return rank;
}

// How much later the second host dates the start of the barrier.
static int64_t disagreement_ns(int64_t wall_error_ns)
{
    struct spool_rank ranks[] = {rank_on("a", 77, 2, 0),
                                 rank_on("b", UINT64_C(1) << 60, 4, wall_error_ns)};
    struct timeline timeline = {0};
    assert_true(timeline_build(&(struct spool_job){.size = 2, .ranks = ranks}, &timeline));
    assert_int_equal(timeline.clocks.count, 2);
    int64_t first = timeline_ns(&timeline.clocks.items[0], ranks[0].header.meetings[0].from);
    int64_t second = timeline_ns(&timeline.clocks.items[1], ranks[1].header.meetings[0].from);
    assert_int_equal(MIN(first, second), 1000);
    timeline_clear(&timeline);
    return second - first;
}

TEST(a_plausible_wall_clock_is_believed)
{
    assert_int_equal(disagreement_ns(0), 0);
    assert_int_equal(disagreement_ns(-60), -60);
}

TEST(a_wall_clock_that_breaks_a_barrier_is_corrected)
{
    assert_int_equal(disagreement_ns(101), 0);
    assert_int_equal(disagreement_ns(-3600000000000), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plausible_wall_clock_is_believed),
        cmocka_unit_test(a_wall_clock_that_breaks_a_barrier_is_corrected),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
