// SPDX-License-Identifier: BSD-3-Clause
// Simulated fleets: the slow host is named, and healthy ones are left in peace. An argument sets
// the number of fleets.
#include <stdio.h>
#include <stdlib.h>

#include "analyse/health.h"
#include "base/text.h"
#include "support/check.h"
#include "support/samples.h"

enum { HOSTS = 27, SLOW_HOST = 13, NIGHTS = 90, DAY = 86400 };
static int fleets = 5;

struct fleet {
    double noise;
    double spread; // of the healthy hosts' levels
    double common; // noise that all hosts of a night share
    int repetitions;
    bool is_rate;
    struct random random;
    double levels[HOSTS];
    int night;
    struct rounds rounds;
};

static struct fleet fleet_of(struct fleet fleet, int seed)
{
    fleet.random = random_stream(27, (uint64_t)seed);
    for (int host = 0; host < HOSTS; host++) {
        fleet.levels[host] = 1 + (host == SLOW_HOST ? 0 : fleet.spread * normal(&fleet.random));
    }
    return fleet;
}

static void pass_nights(struct fleet *fleet, int count, double of_host, double of_all)
{
    for (int end = fleet->night + count; fleet->night < end; fleet->night++) {
        double common = of_all * (1 + fleet->common * normal(&fleet->random));
        for (int i = 0; i < HOSTS * fleet->repetitions; i++) {
            int host = i / fleet->repetitions;
            double seconds = common * fleet->levels[host] * (host == SLOW_HOST ? of_host : 1);
            double number = (fleet->is_rate ? 1 / seconds : seconds) *
                            (1 + fleet->noise * normal(&fleet->random));
            rounds_add(&fleet->rounds, (struct result){label_format("node%d", host).text, "", "",
                                                       1e9 + DAY * fleet->night + 20 * i, number});
        }
    }
}

// As "node13 all ".
static struct label named_in(struct fleet *fleet)
{
    struct health health = {0};
    assert_true(rounds_finish(&fleet->rounds));
    assert_true(health_check(&fleet->rounds,
                             (struct health_request){.is_better_higher = fleet->is_rate}, &health));
    struct label names = {0};
    for (size_t i = 0; i < health.findings.count; i++) {
        label_append(&names, "%s ",
                     health.findings.items[i].group ? health.findings.items[i].group : "all");
    }
    free(health.findings.items);
    return names;
}

static const struct {
    const char *name;
    struct fleet fleet;
} kinds[] = {
    {"equal hosts", {.noise = 0.02, .repetitions = 1}},
    {"1.5% apart, a rate",
     {.noise = 0.02, .spread = 0.015, .common = 0.01, .repetitions = 1, .is_rate = true}},
    {"1% apart, 3 runs", {.noise = 0.02, .spread = 0.01, .repetitions = 3}},
};

TEST(a_healthy_fleet_seldom_raises_an_alarm_in_90_nights)
{
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        int alarmed = 0;
        for (int seed = 0; seed < fleets; seed++) {
            struct fleet fleet = fleet_of(kinds[k].fleet, seed);
            bool has_alarm = false;
            while (fleet.night < NIGHTS && !has_alarm) {
                pass_nights(&fleet, 1, 1, 1);
                has_alarm = *named_in(&fleet).text;
            }
            alarmed += has_alarm;
            rounds_clear(&fleet.rounds);
        }
        printf("%s: an alarm in %d of %d fleets\n", kinds[k].name, alarmed, fleets);
        assert_true(alarmed <= 0.05 * fleets + 1);
    }
}

TEST(the_slow_host_or_fleet_is_named_and_no_other)
{
    static const struct {
        int healthy;
        int slow;
        int repaired;
        bool is_all;
        double least_share;
    } stories[] = {
        {60, 1, 0, false, 0.35},  {60, 2, 0, false, 0.8}, {60, 3, 0, false, 0.95},
        {30, 60, 0, false, 0.95}, {0, 5, 0, false, 0.8},  {0, 30, 0, false, 0.95},
        {30, 20, 3, false, 0.9},  {30, 1, 0, true, 0.9},  {30, 30, 0, true, 0.95},
    };
    int trials = 20 + 2 * fleets;
    for (size_t i = 0; i < COUNT_OF(kinds) * COUNT_OF(stories); i++) {
        size_t s = i % COUNT_OF(stories);
        const char *expected = stories[s].repaired ? "" : stories[s].is_all ? "all " : "node13 ";
        int right = 0;
        for (int seed = 0; seed < trials; seed++) {
            struct fleet fleet = fleet_of(kinds[i / COUNT_OF(stories)].fleet, -1 - seed);
            pass_nights(&fleet, stories[s].healthy, 1, 1);
            pass_nights(&fleet, stories[s].slow, stories[s].is_all ? 1 : 1.1,
                        stories[s].is_all ? 1.1 : 1);
            pass_nights(&fleet, stories[s].repaired, 1, 1);
            right += strcmp(named_in(&fleet).text, expected) == 0;
            rounds_clear(&fleet.rounds);
        }
        printf("%s: after %d good, %d slow and %d good nights, '%s' in %.1f%%\n",
               kinds[i / COUNT_OF(stories)].name, stories[s].healthy, stories[s].slow,
               stories[s].repaired, expected, 100.0 * right / trials);
        assert_true(right >= stories[s].least_share * trials);
    }
}

TEST(one_bad_night_is_forgotten_and_a_lost_improvement_is_not)
{
    struct fleet fleet = fleet_of(kinds[0].fleet, 1);
    pass_nights(&fleet, 40, 1, 1);
    pass_nights(&fleet, 1, 3, 1);
    assert_string_equal(named_in(&fleet).text, "node13 ");
    pass_nights(&fleet, 1, 1, 1);
    assert_string_equal(named_in(&fleet).text, "");
    pass_nights(&fleet, 20, 1, 0.7);
    assert_string_equal(named_in(&fleet).text, "");
    pass_nights(&fleet, 2, 1, 0.77);
    assert_string_equal(named_in(&fleet).text, "all ");
    rounds_clear(&fleet.rounds);
}

TEST(a_host_that_is_tried_again_by_day_leaves_nobody_behind)
{
    struct fleet fleet = fleet_of(kinds[2].fleet, 1);
    pass_nights(&fleet, 10, 1, 1);
    rounds_add(&fleet.rounds, (struct result){"node13", "", "", 1e9 + DAY * 9.4, 1});
    assert_string_equal(named_in(&fleet).text, "");
    assert_int_equal(fleet.rounds.count, 11);
    rounds_clear(&fleet.rounds);
}

int main(int argc, char **argv)
{
    fleets = argc > 1 ? (int)strtol(argv[1], NULL, 10) : fleets;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_healthy_fleet_seldom_raises_an_alarm_in_90_nights),
        cmocka_unit_test(the_slow_host_or_fleet_is_named_and_no_other),
        cmocka_unit_test(one_bad_night_is_forgotten_and_a_lost_improvement_is_not),
        cmocka_unit_test(a_host_that_is_tried_again_by_day_leaves_nobody_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
