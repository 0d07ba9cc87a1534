// SPDX-License-Identifier: BSD-3-Clause
// The split on synthetic machines, and its properties against an exhaustive search.
#include <stdlib.h>

#include "base/array.h"
#include "base/random.h"
#include "cores/demand.h"
#include "cores/holdings.h"
#include "cores/split.h"
#include "support/check.h"

enum { MOST = 5 };

// Two sockets of four cores, numbered as Linux does: the second thread of CPU 0 is CPU 8.
#define TWO_SOCKETS "pack:2 numa:1 l3:1 core:4 pu:2(indexes=0,8,1,9,2,10,3,11,4,12,5,13,6,14,7,15)"

static struct layout layout;
static struct grant grants[MOST];

static void use_machine(const char *description)
{
    setenv("HWLOC_SYNTHETIC", description, 1);
    layout_read(&layout);
}

static struct claim claim_of(unsigned long allocation, uint32_t wanted)
{
    return (struct claim){{{allocation}}, wanted};
}

static void split(size_t count, const struct claim *claims)
{
    assert_true(split_cpus(&layout, claims, count, grants));
}

static void expect_held(size_t program, const char *expected)
{
    char *held = cpus_format(&grants[program].held);
    assert_string_equal(held, expected);
    free(held);
}

TEST(shares_follow_sockets_and_cores)
{
    use_machine(TWO_SOCKETS);
    struct claim all = claim_of(0xffff, 16);
    split(2, (struct claim[]){all, all});
    expect_held(0, "0-3,8-11");
    expect_held(1, "4-7,12-15");
    split(3, (struct claim[]){all, all, all});
    expect_held(0, "0-2,8-10");
    expect_held(1, "3-5,11-13");
    expect_held(2, "6-7,14-15");

    use_machine("pack:2 numa:1 core:4 pu:1(indexes=0,2,4,6,1,3,5,7)");
    split(2, (struct claim[]){claim_of(0xff, 8), claim_of(0xff, 8)});
    expect_held(0, "0,2,4,6");
}

TEST(demand_and_allocations_bound_a_share)
{
    use_machine(TWO_SOCKETS);
    split(3, (struct claim[]){claim_of(0xffff, 1), claim_of(0xffff, 16), claim_of(0xffff, 0)});
    expect_held(0, "0,8");
    expect_held(1, "1-7,9-15");
    assert_int_equal(grants[2].reason, GRANT_ASLEEP);
    assert_int_equal(grants[2].mask.words[0], 0xffff);

    split(2, (struct claim[]){claim_of(0xffff, 16), claim_of(0x0303, 4)});
    expect_held(0, "2-7,10-15");
    expect_held(1, "0-1,8-9");
}

TEST(cores_are_cut_before_cpus_are_shared)
{
    use_machine("core:2 pu:2");
    struct claim all = claim_of(0xf, 4);
    split(3, (struct claim[]){all, all, all});
    expect_held(0, "0-1");
    expect_held(2, "3");
    split(5, (struct claim[]){all, all, all, all, all});
    for (size_t i = 0; i < 5; i++) {
        expect_held(i, "");
        assert_int_equal(grants[i].mask.words[0], 0xf);
        assert_int_equal(grants[i].reason, GRANT_CROWDED);
    }
}

// Higher when more demand is met, and then when it is met more evenly.
static int merit(const struct claim *claims, size_t count, const unsigned *cpus)
{
    int sum = 0;
    for (size_t i = 0; i < count; i++) {
        int met = (int)MIN(cpus[i], claims[i].wanted);
        sum += 1000 * met - met * met;
    }
    return sum;
}

static int best_merit(const struct claim *claims, size_t count, unsigned cpu_count)
{
    int best = 0;
    for (size_t way = (size_t)pow((double)count, cpu_count); way-- > 0;) {
        unsigned cpus[MOST] = {0};
        size_t rest = way;
        for (unsigned cpu = 0; cpu < cpu_count; cpu++, rest /= count) {
            cpus[rest % count] += cpus_has(&claims[rest % count].allocation, cpu);
        }
        best = MAX(best, merit(claims, count, cpus));
    }
    return best;
}

// Whether nobody is crowded.
static bool check_grants(const struct claim *claims, size_t count)
{
    unsigned long held = 0;
    unsigned long usable = 0;
    unsigned long used = 0;
    bool has_room = true;
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(held & grants[i].held.words[0], 0);
        assert_int_equal(grants[i].held.words[0] & ~grants[i].mask.words[0], 0);
        assert_int_equal(grants[i].mask.words[0] & ~claims[i].allocation.words[0], 0);
        assert_int_not_equal(grants[i].mask.words[0], 0);
        held |= grants[i].held.words[0];
        usable |= claims[i].allocation.words[0];
        used |= grants[i].reason == GRANT_ASLEEP ? 0 : grants[i].mask.words[0];
        has_room &= grants[i].reason != GRANT_CROWDED;
    }
    assert_int_equal(used, usable);
    for (size_t i = 0; i < count; i++) {
        unsigned long strayed = grants[i].mask.words[0] & held & ~grants[i].held.words[0];
        assert_true(strayed == 0 || claims[i].wanted == 0);
    }
    return has_room;
}

TEST(random_claims_get_disjoint_and_fairest_shares)
{
    struct random random = random_stream(8, 0);
    int compared = 0;
    for (int has_threads = 0; has_threads < 2; has_threads++) {
        use_machine(has_threads ? "core:3 pu:2" : "core:6 pu:1");
        for (int round = 0; round < 500; round++) {
            struct claim claims[MOST];
            size_t count = 1 + random_below(&random, 4);
            for (size_t i = 0; i < count; i++) {
                unsigned allocation = 1 + random_below(&random, 63);
                claims[i] = claim_of(allocation, random_below(&random, 7));
            }
            split(count, claims);
            if (check_grants(claims, count) && !has_threads) {
                unsigned cpus[MOST];
                for (size_t i = 0; i < count; i++) {
                    cpus[i] = cpus_count(&grants[i].held);
                }
                assert_int_equal(merit(claims, count, cpus), best_merit(claims, count, 6));
                compared++;
            }
        }
    }
    assert_true(compared > 300);
}

TEST(demand_rises_at_once_and_falls_slowly)
{
    struct demand demand = demand_start(demand_policies, 8);
    assert_int_equal(demand_update(&demand, 0.02), 8);
    assert_int_equal(demand_update(&demand, 0.02), 8);
    assert_int_equal(demand_update(&demand, 0.02), 0);
    assert_int_equal(demand_update(&demand, 1.05), 1);
    assert_int_equal(demand_update(&demand, 1.5), 2);
    assert_int_equal(demand_update(&demand, 100), 8);
}

TEST(spans_are_bounded_and_totals_are_not)
{
    static struct holdings holdings = {.name = "job"};
    int seconds = HOLDINGS_MOST_SPANS + 10;
    for (int second = 0; second < seconds; second++) {
        struct cpus one = {{1UL << second % 2}};
        holdings_change(&holdings, &(struct grant){one, one, GRANT_FAIR}, second);
    }
    struct run piece = {0};
    holdings_finish(&holdings, seconds, &piece);
    assert_int_equal(piece.spans.count, HOLDINGS_MOST_SPANS);
    assert_int_equal(piece.spans.items[1].scope.thread, 1);
    assert_string_equal(piece.spans.items[1].scope.part, "job: its fair share");
    assert_near(holdings.held_cpu_seconds, seconds, 0);
    run_clear(&piece);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shares_follow_sockets_and_cores),
        cmocka_unit_test(demand_and_allocations_bound_a_share),
        cmocka_unit_test(cores_are_cut_before_cpus_are_shared),
        cmocka_unit_test(random_claims_get_disjoint_and_fairest_shares),
        cmocka_unit_test(demand_rises_at_once_and_falls_slowly),
        cmocka_unit_test(spans_are_bounded_and_totals_are_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
