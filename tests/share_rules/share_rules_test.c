// SPDX-License-Identifier: BSD-3-Clause
// What each classical policy does in a case worked by hand, and what all of them keep to.
#include "share_rules/scene.h"
#include "support/check.h"

static struct scene *pair(int cpus_a, double work_a, int cpus_b, double work_b)
{
    struct scene *scene = scene_new();
    scene_context(scene, cpus_a, work_a, 10);
    scene_context(scene, cpus_b, work_b, 10);
    scene_run(scene, 2);
    return scene;
}

TEST(the_gap_of_ispeed_is_a_setting)
{
    struct scene *scene = pair(6, 100, 2, 100);
    wattif_share_snapshot now = scene_snapshot(scene, &share_ispeed);
    assert_int_equal(scene_decide(scene, &share_ispeed, &now), 0);
    now.settings[0] = 2;
    assert_int_equal(scene_decide(scene, &share_ispeed, &now), 1);
    assert_int_equal(scene_size(scene, 1), 3);
}

TEST(ispeed_takes_from_a_finished_context_and_gives_it_nothing)
{
    struct scene *scene = pair(4, 100, 4, 0);
    scene->contexts[1].options.min_workers = 1;
    assert_int_equal(scene_step(scene, &share_ispeed), 3);
    assert_int_equal(scene_size(scene, 0), 7);
    scene_run(scene, 100);
    assert_int_equal(scene_step(scene, &share_ispeed), 0);
}

TEST(ispeed_waits_for_a_pending_move)
{
    struct scene *scene = pair(7, 100, 1, 100);
    scene->workers[7].is_moving = true;
    assert_int_equal(scene_step(scene, &share_ispeed), 0);
    scene->workers[7].is_moving = false;
    assert_int_equal(scene_step(scene, &share_ispeed), 1);
}

TEST(idle_gives_the_longest_idle_to_the_highest_priorities)
{
    struct scene *scene = pair(3, 100, 1, 100);
    scene_context(scene, 1, 100, 10);
    scene->workers[4].priority = 1;
    scene->workers[0].idle_for_seconds = 0.5;
    assert_int_equal(scene_step(scene, &share_idle), 0);
    scene->workers[1].idle_for_seconds = 1.5;
    assert_int_equal(scene_step(scene, &share_idle), 1);
    assert_int_equal(scene->workers[1].owner, 2);
}

// Else it would be the next to receive, and the worker would go back and forth.
TEST(idle_leaves_a_worker_for_each_task)
{
    struct scene *scene = pair(2, 100, 1, 100);
    scene->workers[1].idle_for_seconds = 1.5;
    scene->contexts[0].ready_tasks = 2;
    assert_int_equal(scene_step(scene, &share_idle), 0);
    scene->contexts[0].ready_tasks = 1;
    assert_int_equal(scene_step(scene, &share_idle), 1);
}

TEST(app_driven_gives_one_portion_for_each_offer)
{
    struct scene *scene = pair(6, 100, 1, 100);
    assert_int_equal(scene_step(scene, &share_app_driven), 0);
    scene->contexts[0].options.granularity = 2;
    scene->contexts[0].offers = 2;
    scene->workers[0].priority = scene->workers[3].priority = 1;
    assert_int_equal(scene_step(scene, &share_app_driven), 4);
    assert_int_equal(scene->workers[0].owner, 0);
    assert_int_equal(scene->workers[3].owner, 0);
}

// A ends in 10 s and B in 20 s. To end in 10 s, B needs 20 a second more, which is two workers.
TEST(gflops_rate_decides_alike_at_any_age)
{
    for (int age_seconds = 10; age_seconds <= 100000; age_seconds *= 100) {
        struct scene *scene = pair(8, 800, 2, 400);
        scene_run(scene, 10);
        scene->contexts[0].done_work = 800;
        scene->contexts[1].done_work = 200;
        wattif_share_snapshot now = scene_snapshot(scene, &share_gflops_rate);
        now.seconds = age_seconds;
        assert_int_equal(scene_decide(scene, &share_gflops_rate, &now), 2);
        assert_int_equal(scene_size(scene, 1), 4);
    }
}

TEST(feft_counts_work_that_is_not_yet_ready)
{
    struct scene *scene = pair(1, 1, 1, 200);
    scene->contexts[0].options.total_work = 700;
    scene->contexts[0].done_work = 100;
    scene->contexts[1].speeds[CPU] = 5;
    scene_context(scene, 6, 100, 10);
    assert_int_equal(scene_step(scene, &share_feft), 5);
    assert_int_equal(scene_size(scene, 0), 4);
    assert_int_equal(scene_size(scene, 1), 3);
}

TEST(throughput_remembers_that_a_context_scales_poorly)
{
    struct scene *scene = pair(7, 100, 1, 100);
    scene->contexts[1].speeds[CPU] = 30;
    const wattif_speed_sample crowded = {.busy_workers = {7}, .speeds = {5, NAN}};
    scene->contexts[1].samples = &crowded;
    scene->contexts[1].sample_count = 1;
    assert_int_equal(scene_step(scene, &share_throughput), 0);
    scene->contexts[1].sample_count = 0;
    assert_int_equal(scene_step(scene, &share_throughput), 6);
}

static int checked_step(struct scene *scene, const wattif_share_policy *policy)
{
    int owners[WATTIF_MOST_WORKERS];
    for (int w = 0; w < scene->worker_count; w++) {
        owners[w] = scene->workers[w].owner;
    }
    int count = scene_step(scene, policy);
    assert_int_equal(count > 0, scene->decision.reason[0] != 0);
    for (int i = 0; i < count; i++) {
        wattif_move move = scene->moves[i];
        const wattif_worker_view *worker = &scene->workers[move.worker];
        int from = owners[move.worker];
        assert_true(from >= WATTIF_PARKED && from != move.to && !worker->is_fixed);
        assert_true(from == WATTIF_PARKED || scene->contexts[from].is_open);
        owners[move.worker] = WATTIF_PARKED - 1; // it may not move twice
        if (move.to != WATTIF_PARKED) {
            unsigned kinds = scene->contexts[move.to].options.kinds;
            assert_true(scene->contexts[move.to].is_open);
            assert_true(!kinds || kinds & (1U << worker->kind));
        }
    }
    for (int c = 0; c < scene->context_count; c++) {
        const wattif_context_options *options = &scene->contexts[c].options;
        assert_in_range(scene_size(scene, c), options->min_workers, options->max_workers);
    }
    return count;
}

// Whether a context with work has no worker, though another could spare one that suits it.
static bool is_starved(const struct scene *scene, int c)
{
    const wattif_context_view *context = &scene->contexts[c];
    if (!context->is_open || context->ready_tasks == 0 || scene_size(scene, c) > 0) {
        return false;
    }
    for (int w = 0; w < scene->worker_count; w++) {
        const wattif_worker_view *worker = &scene->workers[w];
        unsigned kinds = context->options.kinds;
        int owner = worker->owner;
        if (!worker->is_fixed && (!kinds || kinds & (1U << worker->kind)) &&
            (owner == WATTIF_PARKED ||
             (scene->contexts[owner].is_open &&
              scene_size(scene, owner) > greater(scene->contexts[owner].options.min_workers, 1)))) {
            return true;
        }
    }
    return false;
}

TEST(all_keep_the_limits_starve_nobody_and_settle)
{
    for (int seed = 0; seed < 1000 * CLASSICAL_COUNT; seed++) {
        const wattif_share_policy *policy = classical[seed % CLASSICAL_COUNT];
        struct random random = random_stream(seed, 0);
        int contexts = 1 + (int)random_below(&random, 8);
        int cpus = (int)random_below(&random, 40);
        int gpus = (int)random_below(&random, 6);
        struct scene *scene = scene_random(&random, contexts, cpus, gpus, true);
        scene->contexts[0].offers = 2;
        for (int steps = 0; scene_run(scene, 100), checked_step(scene, policy) > 0; steps++) {
            scene->contexts[0].offers = 0;
            if (steps > 2 * scene->worker_count) {
                fail_msg("%s does not settle with seed %d", policy->name, seed);
            }
        }
        for (int c = 0; c < contexts; c++) {
            assert_false(is_starved(scene, c));
        }
    }
}

TEST(all_cope_with_the_largest_machine_and_no_measurements)
{
    for (int p = 0; p < CLASSICAL_COUNT; p++) {
        struct random random = random_stream(p, 1);
        struct scene *scene = scene_random(&random, WATTIF_MOST_CONTEXTS, 896, 128, true);
        scene_run(scene, 100);
        checked_step(scene, classical[p]);
        scene_run(scene, 0);
        for (int c = 0; c < scene->context_count; c++) {
            scene->contexts[c].speeds[CPU] = scene->contexts[c].speeds[GPU] = NAN;
            scene->contexts[c].ready_work = 0;
        }
        checked_step(scene, classical[p]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_gap_of_ispeed_is_a_setting),
        cmocka_unit_test(ispeed_takes_from_a_finished_context_and_gives_it_nothing),
        cmocka_unit_test(ispeed_waits_for_a_pending_move),
        cmocka_unit_test(idle_gives_the_longest_idle_to_the_highest_priorities),
        cmocka_unit_test(idle_leaves_a_worker_for_each_task),
        cmocka_unit_test(app_driven_gives_one_portion_for_each_offer),
        cmocka_unit_test(gflops_rate_decides_alike_at_any_age),
        cmocka_unit_test(feft_counts_work_that_is_not_yet_ready),
        cmocka_unit_test(throughput_remembers_that_a_context_scales_poorly),
        cmocka_unit_test(all_keep_the_limits_starve_nobody_and_settle),
        cmocka_unit_test(all_cope_with_the_largest_machine_and_no_measurements),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
