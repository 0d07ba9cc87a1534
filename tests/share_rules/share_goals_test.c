// SPDX-License-Identifier: BSD-3-Clause
// The policies that have a linear program's goal, against trying every way to share the workers.
#include "share_rules/scene.h"
#include "support/check.h"

// What one context costs with so many workers.
typedef double cost_of(const wattif_context_view *context, int cpus, int gpus);

struct goal {
    const wattif_share_policy *policy;
    cost_of *cost;
    bool is_sum; // else the greatest counts
};

static double minus_speed(const wattif_context_view *context, int cpus, int gpus)
{
    return -(cpus * context->speeds[CPU] + gpus * context->speeds[GPU]);
}

static double work_seconds(const wattif_context_view *context, int cpus, int gpus)
{
    return -context->ready_work / minus_speed(context, cpus, gpus);
}

static double sample_seconds(const wattif_context_view *context, int cpus, int gpus)
{
    return -context->options.sample_work / minus_speed(context, cpus, gpus);
}

// Each task goes to the worker that would end it first, which is optimal for equal tasks.
static double task_seconds(const wattif_context_view *context, int cpus, int gpus)
{
    double task_work = context->ready_work / context->ready_tasks;
    int given[KINDS] = {0};
    double latest = 0;
    for (int task = 0; task < context->ready_tasks; task++) {
        int cpu_round = cpus ? given[CPU] / cpus + 1 : 0;
        int gpu_round = gpus ? given[GPU] / gpus + 1 : 0;
        double on_cpu = cpus ? cpu_round * task_work / context->speeds[CPU] : INFINITY;
        double on_gpu = gpus ? gpu_round * task_work / context->speeds[GPU] : INFINITY;
        given[on_gpu < on_cpu]++;
        latest = fmin(on_cpu, on_gpu);
    }
    return latest;
}

static double join(const struct goal *goal, double a, double b)
{
    return goal->is_sum ? a + b : fmax(a, b);
}

static double least_cost(const struct goal *goal, const struct scene *scene, int c, int cpus,
                         int gpus)
{
    if (c == scene->context_count) {
        return 0;
    }
    const wattif_context_view *context = &scene->contexts[c];
    double best = INFINITY;
    for (int g = 0; g <= gpus; g++) {
        int most = lesser(cpus, context->options.max_workers - g);
        for (int n = greater(greater(context->options.min_workers, 1) - g, 0); n <= most; n++) {
            double rest = least_cost(goal, scene, c + 1, cpus - n, gpus - g);
            best = fmin(best, join(goal, goal->cost(context, n, g), rest));
        }
    }
    return best;
}

static double present_cost(const struct goal *goal, const struct scene *scene)
{
    double cost = 0;
    for (int c = 0; c < scene->context_count; c++) {
        int held[KINDS] = {0};
        for (int w = 0; w < scene->worker_count; w++) {
            held[scene->workers[w].kind] += scene->workers[w].owner == c;
        }
        cost = join(goal, cost, goal->cost(&scene->contexts[c], held[CPU], held[GPU]));
    }
    return cost;
}

// `mean` and `worst` bound by how much the policy misses the optimum.
static void compare(struct goal goal, int least_gpus, double mean, double worst)
{
    double sum = 0;
    double greatest = 0;
    int count = 0;
    bool is_large = least_gpus > 4;
    int seeds = is_large ? 60 : 400;
    for (int seed = 0; seed < seeds; seed++) {
        struct random random = random_stream(seed, least_gpus);
        int cpus = 3 + (int)random_below(&random, 7);
        int gpus = least_gpus ? least_gpus + (int)random_below(&random, 4) : 0;
        struct scene *scene =
            scene_random(&random, 2 + seed % (is_large ? 2 : 3), cpus, gpus, false);
        for (int c = 0; c < scene->context_count; c++) {
            scene->contexts[c].ready_tasks = 1 + random_below(&random, 30);
        }
        double best = least_cost(&goal, scene, 0, cpus, gpus);
        if (isfinite(best)) {
            wattif_share_snapshot now = scene_snapshot(scene, goal.policy);
            now.settings[0] = 0;
            scene_decide(scene, goal.policy, &now);
            double miss = (present_cost(&goal, scene) - best) / fabs(best);
            assert_true(miss > -1e-9);
            sum += miss;
            greatest = fmax(greatest, miss);
            count++;
        }
    }
    print_message("%s with %d GPUs or more misses by %.3f%% on average and %.1f%% at worst\n",
                  goal.policy->name, least_gpus, 100 * sum / count, 100 * greatest);
    assert_true(count > seeds / 2);
    assert_true(sum / count <= mean);
    assert_true(greatest <= worst);
}

static const struct goal FEFT = {&share_feft, work_seconds, false};
static const struct goal TEFT = {&share_teft, task_seconds, false};
static const struct goal ISPEED_LP = {&share_ispeed_lp, sample_seconds, false};
static const struct goal THROUGHPUT = {&share_throughput, minus_speed, true};

TEST(workers_of_one_kind_are_shared_optimally)
{
    compare(FEFT, 0, 1e-6, 1e-6);
    compare(ISPEED_LP, 0, 1e-6, 1e-6);
    compare(THROUGHPUT, 0, 1e-6, 1e-6);
    compare(TEFT, 0, 1e-4, 0.004); // the bisection's tolerance
}

TEST(mixed_workers_are_shared_nearly_optimally)
{
    compare(FEFT, 1, 1e-4, 0.004);
    compare(ISPEED_LP, 1, 1e-4, 0.004);
    compare(TEFT, 1, 1e-4, 0.004);
    compare(THROUGHPUT, 1, 0.001, 0.05);
    compare(FEFT, 18, 0.01, 0.1); // too many to place exactly
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(workers_of_one_kind_are_shared_optimally),
        cmocka_unit_test(mixed_workers_are_shared_nearly_optimally),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
