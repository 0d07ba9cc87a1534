// SPDX-License-Identifier: BSD-3-Clause
// Snapshots made by hand or by chance.
#include "share_rules/scene.h"

#include <math.h>
#include <string.h>

const wattif_share_policy *const classical[CLASSICAL_COUNT] = {
    &share_ispeed, &share_idle, &share_app_driven, &share_gflops_rate,
    &share_feft,   &share_teft, &share_ispeed_lp,  &share_throughput,
};

struct scene *scene_new(void)
{
    static struct scene scene;
    scene.context_count = scene.worker_count = 0;
    return &scene;
}

wattif_worker_view *scene_worker(struct scene *scene, int kind, int owner)
{
    int w = scene->worker_count++;
    scene->workers[w] = (wattif_worker_view){.kind = kind, .owner = owner, .arrival = w};
    scene->worker_list[w] = &scene->workers[w];
    return &scene->workers[w];
}

wattif_context_view *scene_context(struct scene *scene, int cpus, double work, double speed)
{
    int c = scene->context_count++;
    scene->contexts[c] = (wattif_context_view){
        .is_open = true,
        .options = {.max_workers = WATTIF_MOST_WORKERS, .granularity = 1, .max_idle_seconds = 1},
        .ready_work = work,
        .ready_tasks = work > 0 ? 10000 : 0,
        .speeds = {speed, NAN},
    };
    scene->context_list[c] = &scene->contexts[c];
    for (int i = 0; i < cpus; i++) {
        scene_worker(scene, CPU, c);
    }
    return &scene->contexts[c];
}

int scene_size(const struct scene *scene, int context)
{
    int size = 0;
    for (int w = 0; w < scene->worker_count; w++) {
        size += scene->workers[w].owner == context;
    }
    return size;
}

static void make_awkward(struct scene *scene, struct random *random)
{
    for (int c = 0; c < scene->context_count; c++) {
        wattif_context_view *context = &scene->contexts[c];
        context->is_open = random_below(random, 10) > 0;
        context->options.granularity = 1 + (int)random_below(random, 3);
        if (random_below(random, 3) == 0) {
            context->ready_tasks = random_below(random, 4);
            context->ready_work *= context->ready_tasks;
        }
        if (random_below(random, 4) == 0) {
            context->options.kinds = 1 + random_below(random, 2);
        }
    }
    for (int w = 0; w < scene->worker_count; w++) {
        wattif_worker_view *worker = &scene->workers[w];
        unsigned kinds = scene->contexts[worker->owner].options.kinds;
        if ((kinds && !(kinds & (1U << worker->kind))) || random_below(random, 10) == 0) {
            worker->owner = WATTIF_PARKED;
        }
        worker->is_fixed = random_below(random, 8) == 0;
        worker->priority = (int)random_below(random, 3) - 1;
    }
}

struct scene *scene_random(struct random *random, int contexts, int cpus, int gpus, bool is_awkward)
{
    struct scene *scene = scene_new();
    for (int c = 0; c < contexts; c++) {
        wattif_context_view *context = scene_context(scene, 0, 1 + random_below(random, 1000),
                                                     1 + random_below(random, 900) / 100.0);
        context->speeds[GPU] = context->speeds[CPU] * (0.5 + random_below(random, 2000) / 100.0);
        context->done_work = random_below(random, 1000);
        context->options.sample_work = 1 + random_below(random, 20);
    }
    for (int w = 0; w < cpus + gpus; w++) {
        scene_worker(scene, w < cpus ? CPU : GPU, (int)random_below(random, contexts));
    }
    if (is_awkward) {
        make_awkward(scene, random);
    }
    for (int c = 0; c < contexts; c++) {
        wattif_context_options *options = &scene->contexts[c].options;
        int size = scene_size(scene, c);
        if (random_below(random, 3) == 0) {
            options->min_workers = (int)random_below(random, size + 1);
        }
        if (random_below(random, 3) == 0) {
            options->max_workers = greater(size + (int)random_below(random, 3), 1);
        }
    }
    return scene;
}

void scene_run(struct scene *scene, double seconds)
{
    int busy[WATTIF_MOST_CONTEXTS] = {0};
    for (int c = 0; c < scene->context_count; c++) {
        scene->contexts[c].window_seconds = seconds;
        scene->contexts[c].window_work = 0;
    }
    for (int w = 0; w < scene->worker_count; w++) {
        wattif_worker_view *worker = &scene->workers[w];
        if (worker->owner != WATTIF_PARKED) {
            wattif_context_view *context = &scene->contexts[worker->owner];
            bool is_busy = busy[worker->owner]++ < context->ready_tasks;
            worker->window_work = is_busy ? context->speeds[worker->kind] * seconds : 0;
            worker->idle_seconds = worker->idle_for_seconds = is_busy ? 0 : seconds;
            context->window_work += worker->window_work;
        }
    }
}

wattif_share_snapshot scene_snapshot(struct scene *scene, const wattif_share_policy *policy)
{
    return (wattif_share_snapshot){
        .size = sizeof(wattif_share_snapshot),
        .period_seconds = 1,
        .settings = {policy->settings[0].initial},
        .contexts = scene->context_list,
        .context_count = scene->context_count,
        .workers = scene->worker_list,
        .worker_count = scene->worker_count,
    };
}

int scene_decide(struct scene *scene, const wattif_share_policy *policy,
                 const wattif_share_snapshot *now)
{
    scene->decision = (wattif_share_decision){.moves = scene->moves};
    policy->decide(now, &scene->decision);
    for (int i = 0; i < scene->decision.count; i++) {
        scene->workers[scene->moves[i].worker].owner = scene->moves[i].to;
    }
    return scene->decision.count;
}

int scene_step(struct scene *scene, const wattif_share_policy *policy)
{
    wattif_share_snapshot now = scene_snapshot(scene, policy);
    return scene_decide(scene, policy, &now);
}
