// SPDX-License-Identifier: BSD-3-Clause
// The tournament's schedule, and the verdict on made-up fabrics.
#include "base/random.h"
#include "bench/link_verdict.h"
#include "support/check.h"

enum { MOST_ENDS = 70 };

struct fabric {
    int ends;
    size_t count;
    struct link links[MOST_ENDS * LINKS_MOST_ROUNDS];
    struct link_norm norm;
};

static struct fabric fabric;

// Figures scatter by 5% either way.
static void make_healthy(int ends)
{
    struct random random = random_stream(3, (uint64_t)ends);
    fabric = (struct fabric){.ends = ends};
    for (int round = 0; round < tournament_rounds(ends); round++) {
        for (int end = 0; end < ends; end++) {
            int partner = tournament_partner(ends, round, end);
            if (partner > end) {
                fabric.links[fabric.count++] =
                    (struct link){{end, partner},
                                  1e-9 * (950 + random_below(&random, 100)),
                                  1e7 * (950 + random_below(&random, 100))};
            }
        }
    }
}

static size_t judge(void)
{
    assert_true(links_find_norm(fabric.links, fabric.count, fabric.ends, &fabric.norm));
    size_t slow = 0;
    for (size_t i = 0; i < fabric.count; i++) {
        slow += link_is_slow(&fabric.links[i], &fabric.norm);
    }
    return slow;
}

static void assert_blamed(int first, int last)
{
    for (int end = 0; end < fabric.ends; end++) {
        assert_int_equal(links_blame_end(fabric.links, fabric.count, &fabric.norm, end),
                         end >= first && end <= last);
    }
}

static size_t halve_bandwidth(int first, int last)
{
    size_t spoilt = 0;
    for (struct link *link = fabric.links; link < fabric.links + fabric.count; link++) {
        if ((link->ends[0] >= first && link->ends[0] <= last) ||
            (link->ends[1] >= first && link->ends[1] <= last)) {
            link->bytes_per_second /= 2;
            spoilt++;
        }
    }
    return spoilt;
}

TEST(partners_are_mutual_and_meet_once)
{
    for (int ends = 2; ends <= MOST_ENDS; ends++) {
        bool has_met[MOST_ENDS][MOST_ENDS] = {0};
        int meetings = 0;
        for (int round = 0; round < tournament_rounds(ends); round++) {
            for (int end = 0; end < ends; end++) {
                int partner = tournament_partner(ends, round, end);
                if (partner != NO_PARTNER) {
                    assert_true(partner != end && partner < ends && !has_met[end][partner]);
                    assert_int_equal(tournament_partner(ends, round, partner), end);
                    has_met[end][partner] = true;
                    meetings++;
                }
            }
        }
        assert_int_equal(meetings, ends <= 32 ? ends * (ends - 1) : ends / 2 * 2 * 31);
    }
}

TEST(a_healthy_fabric_has_no_slow_link)
{
    for (int ends = 2; ends <= MOST_ENDS; ends++) {
        make_healthy(ends);
        assert_int_equal(judge(), 0);
        assert_near(fabric.norm.typical.bytes_per_second, 1e10, 0.051);
        assert_blamed(0, -1);
    }
}

TEST(one_slow_pair_blames_no_node)
{
    for (int ends = 3; ends <= MOST_ENDS; ends++) {
        make_healthy(ends);
        fabric.links[1].latency_seconds *= 3;
        assert_int_equal(judge(), 1);
        assert_true(link_is_slow(&fabric.links[1], &fabric.norm));
        assert_blamed(0, -1);
    }
}

TEST(a_slow_node_is_named_even_among_three)
{
    for (int ends = 3; ends <= MOST_ENDS; ends++) {
        make_healthy(ends);
        size_t spoilt = halve_bandwidth(2, 2);
        assert_int_equal(judge(), spoilt);
        assert_blamed(2, 2);
    }
}

TEST(several_slow_nodes_are_all_named)
{
    make_healthy(27);
    size_t spoilt = halve_bandwidth(3, 8);
    assert_int_equal(judge(), spoilt);
    assert_blamed(3, 8);
}

TEST(crossing_more_switches_is_no_fault)
{
    make_healthy(24);
    for (struct link *link = fabric.links; link < fabric.links + fabric.count; link++) {
        link->latency_seconds *= link->ends[0] / 18 == link->ends[1] / 18 ? 1 : 1.7;
    }
    assert_int_equal(judge(), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(partners_are_mutual_and_meet_once),
        cmocka_unit_test(a_healthy_fabric_has_no_slow_link),
        cmocka_unit_test(one_slow_pair_blames_no_node),
        cmocka_unit_test(a_slow_node_is_named_even_among_three),
        cmocka_unit_test(several_slow_nodes_are_all_named),
        cmocka_unit_test(crossing_more_switches_is_no_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
