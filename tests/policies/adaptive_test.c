// SPDX-License-Identifier: BSD-3-Clause
// The adaptive policy on simulated nodes, against the same program left alone.
#include "support/check.h"

#include "simulation.h"

#define ROUNDING 1e-9

// 20 rounds of 8 s on the CPU and 8 s on the GPU, for which the CPU spins.
static struct scenario plain(void)
{
    return (struct scenario){
        .devices = {{8, 1, 0.002, 50, 100, 5, 2}, {8, 1, 0.1, 60, 200, 50, 2}},
        .rounds = 20,
        .spins = true,
        .sees_waits = true,
        .utilisation_seconds = 1,
        .gpu_meter_seconds = 1,
        .noise = 0.02,
        .max_slowdown = 0.05,
    };
}

struct change {
    struct outcome outcome;
    double time;
    double energy;
    double saved_joules;
    double lost_seconds;
};

static struct change compare(struct scenario scenario)
{
    struct outcome alone = simulate(&scenario, NULL);
    struct outcome steered = simulate(&scenario, "adaptive");
    return (struct change){steered, steered.seconds / alone.seconds - 1,
                           steered.joules / alone.joules - 1, alone.joules - steered.joules,
                           steered.seconds - alone.seconds};
}

TEST(the_simulation_agrees_with_arithmetic)
{
    struct scenario scenario = plain();
    struct outcome alone = simulate(&scenario, NULL);
    assert_near(alone.seconds, 320, ROUNDING);
    assert_near(alone.joules, 320 * 110 + 160 * (100 + 50) + 160 * (70 + 200), ROUNDING);
    // The lowest clocks are 1 of 3.2 GHz and 0.3 of 1.95.
    assert_near(simulate(&scenario, "static:share=1%").seconds, 160 * 3.2 + 160 * 6.5, 0.001);
}

TEST(alternating_phases_keep_the_slowdown_and_cost_no_energy)
{
    static const double bounds[] = {0.05, 0.01, 0.001, 0};
    int savers = 0;
    for (uint64_t seed = 0; seed < 240; seed++) {
        struct scenario scenario = scenario_draw(seed, 0.05, 20, 0.1);
        scenario.max_slowdown = bounds[seed % 4];
        struct change change = compare(scenario);
        assert_true(change.time <= scenario.max_slowdown + ROUNDING);
        assert_true(change.energy <= ROUNDING);
        assert_true(change.lost_seconds <= change.outcome.admitted_seconds + 1e-6);
        assert_true(change.outcome.claimed_joules <= change.saved_joules + 1e-3);
        savers += change.energy < -0.01;
    }
    assert_true(savers >= 30);
}

TEST(unforeseeable_phases_cost_no_more_than_the_trial)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        struct scenario scenario = scenario_draw(seed, 0.3, 20, 0.95);
        scenario.max_slowdown = seed % 2 ? 0.05 : 0.002;
        struct change change = compare(scenario);
        assert_true(change.time <= scenario.max_slowdown);
        assert_true(change.energy <= 0.002);
        assert_true(change.lost_seconds <= change.outcome.admitted_seconds + 1e-6);
    }
}

TEST(it_finds_most_of_what_a_clairvoyant_would_save)
{
    double best_joules = 160 * (70 * (1 - pow(1 / 3.2, 2)) + 50 * (1 - pow(0.3 / 1.95, 2)));
    struct change change = compare(plain());
    assert_in_range(100 * change.saved_joules / best_joules, 60, 100);
}

TEST(it_stands_still_where_phases_are_short)
{
    struct scenario scenario = plain();
    scenario.devices[SIM_CPU].phase_seconds = scenario.devices[SIM_GPU].phase_seconds = 0.12;
    scenario.rounds = 1000;
    assert_int_equal(compare(scenario).outcome.switches, 0);
}

TEST(it_backs_off_where_power_does_not_drop)
{
    struct scenario scenario = plain();
    scenario.devices[SIM_CPU].exponent = scenario.devices[SIM_GPU].exponent = 0;
    struct change change = compare(scenario);
    assert_true(change.outcome.saw_no_drop);
    assert_in_range(change.outcome.switches, 4, 12);
    assert_true(change.energy <= ROUNDING);
}

// Seen by the rate of synchronising calls, or with one call in a phase, by its length.
TEST(it_backs_off_where_a_slow_cpu_holds_up_the_gpu)
{
    for (int has_many_kernels = 0; has_many_kernels < 2; has_many_kernels++) {
        struct scenario scenario = plain();
        scenario.coupling = 0.2;
        scenario.kernel_seconds = has_many_kernels * 0.005;
        assert_true(simulate(&scenario, "minmax").seconds > 320 * 1.2);
        struct change change = compare(scenario);
        assert_true(change.outcome.saw_slowing);
        assert_true(change.time <= scenario.max_slowdown);
        // The wait that shows it has been paid for.
        assert_true(change.energy <= (has_many_kernels ? 0 : 0.01));
    }
}

TEST(without_a_meter_it_changes_and_claims_nothing)
{
    struct scenario scenario = plain();
    scenario.has_no_meter = true;
    struct outcome outcome = compare(scenario).outcome;
    assert_int_equal(outcome.switches, 0);
    assert_true(isnan(outcome.claimed_joules));
    assert_true(outcome.has_warned);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_simulation_agrees_with_arithmetic),
        cmocka_unit_test(alternating_phases_keep_the_slowdown_and_cost_no_energy),
        cmocka_unit_test(unforeseeable_phases_cost_no_more_than_the_trial),
        cmocka_unit_test(it_finds_most_of_what_a_clairvoyant_would_save),
        cmocka_unit_test(it_stands_still_where_phases_are_short),
        cmocka_unit_test(it_backs_off_where_power_does_not_drop),
        cmocka_unit_test(it_backs_off_where_a_slow_cpu_holds_up_the_gpu),
        cmocka_unit_test(without_a_meter_it_changes_and_claims_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
