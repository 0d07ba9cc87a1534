// SPDX-License-Identifier: BSD-3-Clause
// Snapshots made by hand or by chance, in which every worker adds its speed to its context.
#ifndef WATTIF_TESTS_SHARE_RULES_SCENE_H
#define WATTIF_TESTS_SHARE_RULES_SCENE_H

#include "base/random.h"
#include "share/policies.h"
#include "share/policies/roster.h"

struct scene {
    int context_count;
    int worker_count;
    wattif_context_view contexts[WATTIF_MOST_CONTEXTS];
    wattif_worker_view workers[WATTIF_MOST_WORKERS];
    const wattif_context_view *context_list[WATTIF_MOST_CONTEXTS];
    const wattif_worker_view *worker_list[WATTIF_MOST_WORKERS];
    wattif_move moves[WATTIF_MOST_WORKERS];
    wattif_share_decision decision;
};

enum { CLASSICAL_COUNT = 8 };
extern const wattif_share_policy *const classical[CLASSICAL_COUNT];

// There is one scene, which this empties.
struct scene *scene_new(void);

// Adds a context with plenty of tasks, and so many CPUs.
wattif_context_view *scene_context(struct scene *scene, int cpus, double work, double speed);
wattif_worker_view *scene_worker(struct scene *scene, int kind, int owner);

// A scene that is within its limits. If `is_awkward`, some contexts are stopped, short of tasks or
// tied to one kind, and some workers are fixed or parked.
struct scene *scene_random(struct random *random, int contexts, int cpus, int gpus,
                           bool is_awkward);

int scene_size(const struct scene *scene, int context);

// Fills the windows as if the present owners had worked for so long.
void scene_run(struct scene *scene, double seconds);

// With the policy's initial settings, and one decision a second.
wattif_share_snapshot scene_snapshot(struct scene *scene, const wattif_share_policy *policy);

// Makes the policy's moves, and gives their number.
int scene_decide(struct scene *scene, const wattif_share_policy *policy,
                 const wattif_share_snapshot *now);
int scene_step(struct scene *scene, const wattif_share_policy *policy);

#endif
