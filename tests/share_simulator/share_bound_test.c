// SPDX-License-Identifier: BSD-3-Clause
// The lower bound against closed forms, and against the best of all schedules of small cases.
#include "share_simulator/random_scenario.h"
#include "support/check.h"

static share_scenario scenario;

static scenario_context *add(double work, double cpu_speed, double gpu_speed)
{
    scenario_context *context = &scenario.contexts[scenario.context_count++];
    context->phases[context->phase_count++] =
        (scenario_phase){.work = work, .tasks = 100000, .speeds = {cpu_speed, gpu_speed}};
    return context;
}

static void assert_bound(double optimum)
{
    double bound = scenario_bound_seconds(&scenario);
    assert_true(bound <= optimum * (1 + 1e-9));
    assert_near(bound, optimum, 0.005);
}

TEST(perfect_scaling_gives_the_work_over_the_workers)
{
    scenario = (share_scenario){.workers = {8}};
    add(600, 10, 0);
    add(200, 5, 0);
    scenario_context *last = add(100, 10, 0);
    assert_bound(110.0 / 8);
    last->arrival_seconds = 20;
    assert_bound(20 + 10.0 / 8);
}

TEST(equal_contexts_under_amdahls_law_split_evenly)
{
    scenario = (share_scenario){.workers = {16}};
    add(100, 1, 0)->phases[0].serial = 0.1;
    add(100, 1, 0)->phases[0].serial = 0.1;
    assert_bound(100 * (0.1 + 0.9 / 8));
}

TEST(a_saturation_point_or_a_maximum_sets_the_end)
{
    scenario = (share_scenario){.workers = {16}};
    add(100, 1, 0)->phases[0].saturation = 4;
    scenario_context *other = add(100, 1, 0);
    assert_bound(25);
    other->max_workers = 2;
    assert_bound(50);
}

// The GPU does the first in 5 s, and then helps the second: 4 T + 2 (T - 5) = 50.
TEST(a_gpu_goes_where_its_advantage_is)
{
    scenario = (share_scenario){.workers = {4, 1}};
    add(100, 1, 20);
    add(50, 1, 2);
    assert_bound(10);
}

typedef struct {
    double seconds;
    int phase[2];
    double done[2];
} progress;

static double seconds_to_event(const progress *at, int c, double rate)
{
    const scenario_context *context = &scenario.contexts[c];
    if (at->seconds < context->arrival_seconds) {
        return context->arrival_seconds - at->seconds;
    }
    return rate > 0 ? (context->phases[at->phase[c]].work - at->done[c]) / rate : INFINITY;
}

static double rate_of(const progress *at, int c, int cpus, int gpus)
{
    const scenario_context *context = &scenario.contexts[c];
    const scenario_phase *phase = &context->phases[at->phase[c]];
    if (at->phase[c] == context->phase_count || at->seconds < context->arrival_seconds) {
        return 0;
    }
    if (context->max_workers > 0 && cpus + gpus > context->max_workers) {
        cpus = context->max_workers - gpus;
    }
    return phase_rate(phase, WATTIF_WORKER_CPU, cpus) + phase_rate(phase, WATTIF_WORKER_GPU, gpus);
}

// Tries every split of 3 CPU workers and a GPU at each arrival and each end of a phase.
static double best_makespan(const progress *at)
{
    if (at->phase[0] == 2 && at->phase[1] == 2) {
        return at->seconds;
    }
    double best = INFINITY;
    for (int split = 0; split < 8; split++) {
        double rates[] = {rate_of(at, 0, split / 2, split % 2),
                          rate_of(at, 1, 3 - split / 2, 1 - split % 2)};
        double waits[] = {seconds_to_event(at, 0, rates[0]), seconds_to_event(at, 1, rates[1])};
        int first = waits[1] < waits[0];
        if (isinf(waits[first])) {
            continue;
        }
        progress next = *at;
        next.seconds += waits[first];
        next.done[!first] += rates[!first] * waits[first];
        next.done[first] = 0;
        next.phase[first] += rates[first] > 0;
        next.seconds = fmax(next.seconds, scenario.contexts[first].arrival_seconds);
        best = fmin(best, best_makespan(&next));
    }
    return best;
}

TEST(no_schedule_of_a_small_case_beats_the_bound_and_the_best_is_near)
{
    enum { CASES = 100 };
    struct random random = random_stream(1, 0);
    double sum = 0;
    for (int i = 0; i < CASES; i++) {
        scenario = (share_scenario){.workers = {3, 1}, .context_count = 2};
        for (int c = 0; c < 2; c++) {
            do {
                random_context(&random, &scenario, &scenario.contexts[c]);
            } while (scenario.contexts[c].phase_count != 2);
        }
        double ratio = best_makespan(&(progress){0}) / scenario_bound_seconds(&scenario);
        assert_true(ratio >= 1 - 1e-9);
        sum += ratio;
    }
    assert_true(sum / CASES < 1.03);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perfect_scaling_gives_the_work_over_the_workers),
        cmocka_unit_test(equal_contexts_under_amdahls_law_split_evenly),
        cmocka_unit_test(a_saturation_point_or_a_maximum_sets_the_end),
        cmocka_unit_test(a_gpu_goes_where_its_advantage_is),
        cmocka_unit_test(no_schedule_of_a_small_case_beats_the_bound_and_the_best_is_near),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
