// SPDX-License-Identifier: BSD-3-Clause
// The finish and energy policies in the real hypervisor, on cases whose best makespan is known.
#include "base/statistics.h"
#include "share_simulator/random_scenario.h"
#include "support/check.h"

static share_scenario scenario;

static void begin(int cpus, int gpus)
{
    scenario = (share_scenario){.workers = {cpus, gpus}, .period_seconds = 0.01};
}

static scenario_phase *add(double work, int tasks)
{
    scenario_context *context = &scenario.contexts[scenario.context_count++];
    *context = (scenario_context){.name = "code", .declares_total = true, .phase_count = 1};
    context->phases[0] = (scenario_phase){.work = work, .tasks = tasks, .speeds = {1}};
    return context->phases;
}

static scenario_outcome run(const char *policy)
{
    scenario_outcome outcome;
    wattif_error err;
    assert_ok(scenario_run(&scenario, policy, 1, &outcome, &err), &err);
    return outcome;
}

TEST(the_static_split_follows_the_closed_form)
{
    begin(8, 0);
    add(30, 600)->serial = 0.1;
    add(10, 200);
    scenario_outcome outcome = run(NULL);
    assert_near(outcome.end_seconds[0], 30 * (0.1 + 0.9 / 6), 1e-9);
    assert_near(outcome.end_seconds[1], 5, 1e-9);
    assert_near(outcome.worker_seconds, 8 * 7.5, 1e-9);
}

TEST(few_long_tasks_need_no_tuning)
{
    begin(4, 0);
    *add(30, 150)->speeds = 10;
    *add(15, 150)->speeds = 5;
    assert_near(run("finish").makespan_seconds, 1.5, 0.03);
}

TEST(unequal_contexts_finish_together_and_then_stop_moving)
{
    begin(16, 0);
    add(120, 12000);
    add(40, 4000);
    scenario_outcome outcome = run("finish");
    assert_near(outcome.end_seconds[0], 10, 0.02);
    assert_near(outcome.end_seconds[1], 10, 0.02);
    assert_in_range(outcome.moves, 4, 48);
}

TEST(a_memory_bound_context_leaves_the_workers_that_it_cannot_use)
{
    begin(32, 0);
    add(80, 8000)->saturation = 4;
    add(280, 14000);
    scenario_outcome outcome = run("finish");
    assert_near(outcome.end_seconds[0], 20, 0.03);
    assert_near(outcome.end_seconds[1], 10, 0.15); // on the other 28
}

TEST(gpus_go_where_their_advantage_is)
{
    begin(16, 2);
    add(160, 16000)->speeds[WATTIF_WORKER_GPU] = 2;
    add(400, 20000)->speeds[WATTIF_WORKER_GPU] = 20;
    assert_near(run("finish").makespan_seconds, 10, 0.05);
}

TEST(idle_workers_are_lent)
{
    begin(16, 0);
    add(20, 2);
    add(140, 14000);
    assert_near(run("finish").makespan_seconds, 10, 0.02);
}

TEST(energy_parks_only_what_adds_no_speed)
{
    begin(32, 0);
    scenario_phase *phase = add(160, 16000);
    assert_near(run("energy").makespan_seconds, 5, 0.03);
    phase->saturation = 8;
    scenario_outcome outcome = run("energy");
    assert_near(outcome.makespan_seconds, 20, 0.06);
    assert_near(outcome.worker_seconds, 160, 0.35); // noise leaves it a worker or two more
    assert_near(run("finish").worker_seconds, 32 * 20, 0.03);
}

TEST(seeded_scenarios_end_near_the_bound_and_never_before)
{
    enum { CASES = 30 };
    double ratios[CASES];
    for (uint64_t seed = 0; seed < CASES; seed++) {
        random_scenario(seed, &scenario);
        double bound = scenario_bound_seconds(&scenario);
        ratios[seed] = run("finish").makespan_seconds / bound;
        assert_true(ratios[seed] >= 1 && ratios[seed] < 2);
        assert_true(run(NULL).makespan_seconds >= bound);
    }
    assert_true(median_of(ratios, CASES) < 1.1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_static_split_follows_the_closed_form),
        cmocka_unit_test(few_long_tasks_need_no_tuning),
        cmocka_unit_test(unequal_contexts_finish_together_and_then_stop_moving),
        cmocka_unit_test(a_memory_bound_context_leaves_the_workers_that_it_cannot_use),
        cmocka_unit_test(gpus_go_where_their_advantage_is),
        cmocka_unit_test(idle_workers_are_lent),
        cmocka_unit_test(energy_parks_only_what_adds_no_speed),
        cmocka_unit_test(seeded_scenarios_end_near_the_bound_and_never_before),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
