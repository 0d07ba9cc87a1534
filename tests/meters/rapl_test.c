// SPDX-License-Identifier: BSD-3-Clause
// RAPL's counters: wraps, nested and mirrored domains, and counters that cannot be trusted.
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/host.h"
#include "base/process.h"
#include "base/random.h"
#include "meters/tree.h"

#define RANGE_JOULES (RANGE_UJ / 1e6)
#define RANGE_FILE "class/powercap/intel-rapl:0/max_energy_range_uj"
#define ENERGY_FILE "class/powercap/intel-rapl:0/energy_uj"

static void draw_250_watts(double seconds)
{
    put_joules("0", RANGE_JOULES - 1000 + 250 * seconds);
}

TEST(a_wrap_gives_no_negative_power)
{
    put_zone("0", "package-0", RANGE_JOULES - 1000);
    start(0.1);
    pass(10, draw_250_watts);
    assert_int_equal(finish()->notes.lines.count, 0);
    assert_total(2500, SOURCE_MEASURED, "package-0");
    const struct run_series *power = series("package-0", "power_watts");
    assert_int_equal(power->points.count, 100);
    for (size_t i = 0; i < power->points.count; i++) {
        assert_near(power->points.items[i].mean, 250, 1e-4);
        assert_near(power->points.items[i].seconds - START_SECONDS, 0.1 * (double)(i + 1), 1e-4);
    }
}

TEST(three_wraps_within_one_interval_are_all_counted)
{
    put_zone("0", "package-0", RANGE_JOULES - 1000);
    start(3600);
    pass(3000, draw_250_watts);
    finish();
    assert_total(750000, SOURCE_MEASURED, "package-0");
}

TEST(a_wrap_of_unknown_range_is_flagged_and_never_lowers_the_total)
{
    put_zone("0", "package-0", RANGE_JOULES - 1100);
    unlink(RANGE_FILE);
    start(60);
    pass(10, draw_250_watts);
    finish();
    assert_int_equal(energy(NULL)->source, SOURCE_ESTIMATED);
    assert_in_range(energy(NULL)->number, 2600 - 251, 2600);
    assert_contains(energy(NULL)->note, "its range is not known");
    assert_true(warns("are missing"));
}

TEST(a_counter_that_went_unread_for_a_turn_is_an_estimate)
{
    put_zone("0", "package-0", 0);
    start(0.1);
    freeze(2000);
    put_joules("0", 500);
    finish();
    assert_total(500, SOURCE_ESTIMATED, "package-0");
    assert_true(warns("may have wrapped unseen"));
}

TEST(only_packages_and_dram_are_summed_from_a_tree_with_every_zone)
{
    static const struct {
        const char *zone, *name, *meter;
        double joules;
    } zones[] = {{"0", "package-0", "package-0", 100}, {"0:0", "core", "cores-0", 60},
                 {"0:1", "uncore", "graphics-0", 7},   {"0:2", "dram", "dram-0", 20},
                 {"1", "psys", "psys", 400},           {"a", "package-1", "package-1", 90},
                 {"a:0", "dram", "dram-1", 11}};
    for (size_t i = 0; i < COUNT_OF(zones); i++) {
        put_zone(zones[i].zone, zones[i].name, 0);
    }
    put("class/powercap/intel-rapl/enabled", "1");
    put("class/powercap/intel-rapl-mmio:0/name", "package-0");
    put("class/powercap/intel-rapl-mmio:0/energy_uj", "0");
    start(0.1);
    pass(1, NULL);
    for (size_t i = 0; i < COUNT_OF(zones); i++) {
        put_joules(zones[i].zone, zones[i].joules);
    }
    put("class/powercap/intel-rapl-mmio:0/energy_uj", "100000000");
    finish();
    assert_total(221, SOURCE_MEASURED, "package-0, dram-0, package-1, dram-1");
    for (size_t i = 0; i < COUNT_OF(zones); i++) {
        assert_near(energy(zones[i].meter)->number, zones[i].joules, 1e-9);
    }
}

TEST(the_mmio_zone_stands_in_for_one_that_cannot_be_read)
{
    put("class/powercap/intel-rapl:0/name", "package-0");
    put("class/powercap/intel-rapl-mmio:0/name", "package-0");
    put("class/powercap/intel-rapl-mmio:0/energy_uj", "0");
    start(0.1);
    pass(1, NULL);
    put("class/powercap/intel-rapl-mmio:0/energy_uj", "5000000");
    finish();
    assert_total(5, SOURCE_MEASURED, "package-0");
}

static void run_two_dies(double second_starts_at, double second_uses)
{
    put_zone("0", "package-0-die-0", 5000);
    put_zone("1", "package-0-die-1", second_starts_at);
    start(0.1);
    pass(1, NULL);
    put_joules("0", 5068);
    put_joules("1", second_starts_at + second_uses);
    finish();
}

TEST(dies_that_mirror_one_counter_are_counted_once)
{
    run_two_dies(5000.05, 68.1);
    assert_total(68, SOURCE_MEASURED, "package-0-die-0");
}

TEST(dies_with_counters_of_their_own_are_summed)
{
    run_two_dies(7000, 68);
    assert_total(136, SOURCE_MEASURED, "package-0-die-0, package-0-die-1");
    run_two_dies(5000, 30);
    assert_total(98, SOURCE_MEASURED, "package-0-die-0, package-0-die-1");
}

// 10 W, and 300 W in the middle third of every 15 seconds: idle whenever an interval ends.
static void draw_in_bursts(double seconds)
{
    double burst_seconds = 5 * floor(seconds / 15) + fmin(5, fmax(0, fmod(seconds, 15) - 5));
    put_joules("0", 10 * seconds + 290 * burst_seconds);
}

TEST(bursts_between_samples_are_counted)
{
    put_zone("0", "package-0", 0);
    start(15);
    pass(60, draw_in_bursts);
    finish();
    assert_total(40 * 10 + 20 * 300, SOURCE_MEASURED, "package-0");
}

TEST(the_total_says_what_it_counted_and_what_it_left_out)
{
    put_zone("0", "package-0", 0);
    put("class/powercap/intel-rapl:0:0/name", "dram");
    start(0.1);
    pass(1, NULL);
    put_joules("0", 14);
    finish();
    assert_total(14, SOURCE_MEASURED, "package-0");
    assert_unavailable("dram-0", "cannot read");
    assert_true(warns("the energy leaves out dram-0"));
}

TEST(a_counter_that_never_moves_is_no_meter)
{
    put_zone("0", "package-0", 77);
    start(0.1);
    pass(1, NULL);
    const struct run *run = finish();
    assert_unavailable(NULL, "it is no meter");
    assert_string_equal(fact(FACT_COVERS), "");
    for (size_t i = 0; i < run->series.count; i++) {
        assert_string_not_equal(run->series.items[i].name, "power_watts");
    }
}

TEST(a_machine_without_meters_says_so)
{
    start(0.1);
    finish();
    assert_unavailable(NULL, "no energy meter");
}

TEST(a_closed_counter_names_the_remedy)
{
    enum { NOBODY = 65534 };
    put_zone("0", "package-0", 0);
    assert_true(chmod(".", 0755) == 0 && chmod(ENERGY_FILE, 0) == 0);
    bool is_root = geteuid() == 0;
    if (is_root && seteuid(NOBODY) != 0) {
        skip();
    }
    start(0.1);
    assert_true(!is_root || seteuid(0) == 0);
    finish();
    assert_unavailable(NULL, "energy_uj; ask an administrator to let users read");
}

TEST(a_read_that_fails_midway_loses_nothing)
{
    put_zone("0", "package-0", 100);
    start(0.1);
    put(ENERGY_FILE, "%s", "");
    pass(1, NULL);
    put_joules("0", 130);
    finish();
    assert_total(30, SOURCE_MEASURED, "package-0");
}

TEST(a_last_read_that_fails_makes_an_estimate)
{
    put_zone("0", "package-0", 100);
    start(0.1);
    put_joules("0", 130);
    pass(1, NULL);
    put(ENERGY_FILE, "garbage");
    pass(1, NULL);
    finish();
    assert_total(30, SOURCE_ESTIMATED, "package-0");
}

TEST(a_run_too_short_for_the_meter_is_flagged)
{
    put_zone("0", "package-0", 0);
    start(0.1);
    pass(0.003, NULL);
    put_joules("0", 0.2);
    finish();
    assert_true(warns("too short for the meter of package-0"));
}

TEST(perf_stands_in_for_powercap_under_the_same_names)
{
    // The kernel's own clock, at 100 joules a second, plays the power PMU.
    put("bus/event_source/devices/power/type", "1");
    put("bus/event_source/devices/power/cpumask", "%d", sched_getcpu());
    put("bus/event_source/devices/power/events/energy-pkg", "event=0x00");
    put("bus/event_source/devices/power/events/energy-pkg.scale", "1e-7");
    put("class/powercap/intel-rapl:0/name", "package-0");
    double before_seconds = host_steady_seconds();
    start(0.1);
    process_sleep(0.05);
    finish();
    double most_joules = 101 * (host_steady_seconds() - before_seconds);
    if (isnan(energy(NULL)->number) &&
        sysfs_number("/proc/sys/kernel", "perf_event_paranoid") > 0) {
        skip();
    }
    assert_string_equal(fact(FACT_COVERS), "package-0");
    assert_true(energy(NULL)->number > 4.9 && energy(NULL)->number < most_joules);

    put_zone("0", "package-0", 0);
    start(0.1);
    put_joules("0", 1234);
    finish();
    assert_total(1234, SOURCE_MEASURED, "package-0");
}

static struct random stream;
static double drawn_joules;
static double drawn_until_seconds;

static void draw_at_random(double seconds)
{
    drawn_joules += (1 + random_below(&stream, 999)) * (seconds - drawn_until_seconds);
    drawn_until_seconds = seconds;
    put_joules("0", drawn_joules);
}

TEST(any_load_at_any_interval_adds_up)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        stream = random_stream(seed, 0);
        double first_joules = drawn_joules = random_below(&stream, 262143);
        drawn_until_seconds = 0;
        put_zone("0", "package-0", first_joules);
        start(20 + random_below(&stream, 2000));
        pass(1 + random_below(&stream, 5000), draw_at_random);
        finish();
        assert_total(drawn_joules - first_joules, SOURCE_MEASURED, "package-0");
    }
}

TEST(a_day_stays_small_and_keeps_its_energy)
{
    put_zone("0", "package-0", RANGE_JOULES - 1000);
    start(5);
    pass(86400, draw_250_watts);
    const struct run *run = finish();
    assert_total(250 * 86400.0, SOURCE_MEASURED, "package-0");
    for (size_t i = 0; i < run->series.count; i++) {
        assert_in_range(run->series.items[i].points.count, 1, SERIES_MOST_POINTS);
    }
    const struct run_series *power = series("package-0", "power_watts");
    struct point last = power->points.items[power->points.count - 1];
    assert_true(power->points.count >= SERIES_MOST_POINTS / 2);
    assert_near(last.seconds - START_SECONDS, 86400, 1e-6);
    assert_near(last.mean, 250, 1e-4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TREE_TEST(a_wrap_gives_no_negative_power),
        TREE_TEST(three_wraps_within_one_interval_are_all_counted),
        TREE_TEST(a_wrap_of_unknown_range_is_flagged_and_never_lowers_the_total),
        TREE_TEST(a_counter_that_went_unread_for_a_turn_is_an_estimate),
        TREE_TEST(only_packages_and_dram_are_summed_from_a_tree_with_every_zone),
        TREE_TEST(the_mmio_zone_stands_in_for_one_that_cannot_be_read),
        TREE_TEST(dies_that_mirror_one_counter_are_counted_once),
        TREE_TEST(dies_with_counters_of_their_own_are_summed),
        TREE_TEST(bursts_between_samples_are_counted),
        TREE_TEST(the_total_says_what_it_counted_and_what_it_left_out),
        TREE_TEST(a_counter_that_never_moves_is_no_meter),
        TREE_TEST(a_machine_without_meters_says_so),
        TREE_TEST(a_closed_counter_names_the_remedy),
        TREE_TEST(a_read_that_fails_midway_loses_nothing),
        TREE_TEST(a_last_read_that_fails_makes_an_estimate),
        TREE_TEST(a_run_too_short_for_the_meter_is_flagged),
        TREE_TEST(perf_stands_in_for_powercap_under_the_same_names),
        TREE_TEST(any_load_at_any_interval_adds_up),
        TREE_TEST(a_day_stays_small_and_keeps_its_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
