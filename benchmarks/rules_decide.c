// SPDX-License-Identifier: BSD-3-Clause
// How long each classical policy takes to decide for 64 contexts and 1,024 workers.
#include <stdio.h>
#include <time.h>

#include "share_rules/scene.h"

enum { SCENES = 40, REPEATS = 25 };
static const double TARGET_US = 100;

static double now_us(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

// The owners are random, so that the policies have much to move.
static double decision_us(const wattif_share_policy *policy, int seed)
{
    struct random random = random_stream(seed, 0);
    int gpus = seed % 2 ? 8 << seed % 5 : 0;
    struct scene *scene =
        scene_random(&random, WATTIF_MOST_CONTEXTS, WATTIF_MOST_WORKERS - gpus, gpus, seed % 4 > 1);
    scene_run(scene, 100);
    wattif_share_snapshot now = scene_snapshot(scene, policy);
    double best = 1e9;
    for (int i = 0; i < REPEATS; i++) {
        wattif_share_decision decision = {.size = sizeof decision, .moves = scene->moves};
        double start = now_us();
        policy->decide(&now, &decision);
        double took = now_us() - start;
        best = took < best ? took : best;
    }
    return best;
}

int main(void)
{
    int status = 0;
    printf("A decision for 64 contexts and 1,024 workers (target: under %.0f us)\n", TARGET_US);
    for (int p = 0; p < CLASSICAL_COUNT; p++) {
        double sum = 0;
        double worst = 0;
        for (int seed = 0; seed < SCENES; seed++) {
            double took = decision_us(classical[p], seed);
            sum += took;
            worst = took > worst ? took : worst;
        }
        printf("  %-12s mean %5.1f us, worst scene %5.1f us%s\n", classical[p]->name, sum / SCENES,
               worst, worst < TARGET_US ? "" : "  MISSED");
        status |= worst >= TARGET_US;
    }
    return status;
}
