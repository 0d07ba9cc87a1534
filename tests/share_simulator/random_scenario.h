// SPDX-License-Identifier: BSD-3-Clause
// Seeded scenarios with phases, mixed workers, poor scaling, late arrivals and limits.
#ifndef WATTIF_TESTS_SHARE_SIMULATOR_RANDOM_SCENARIO_H
#define WATTIF_TESTS_SHARE_SIMULATOR_RANDOM_SCENARIO_H

#include <math.h>
#include <stdio.h>

#include "base/random.h"
#include "share/simulator/scenario.h"

static inline double uniform(struct random *random, double low, double high)
{
    return low + (high - low) * random_below(random, 1 << 30) * 0x1p-30;
}

static inline double log_uniform(struct random *random, double low, double high)
{
    return exp(uniform(random, log(low), log(high)));
}

static inline bool chance(struct random *random, double share)
{
    return uniform(random, 0, 1) < share;
}

static inline void random_context(struct random *random, const share_scenario *scenario,
                                  scenario_context *context)
{
    int cpus = scenario->workers[WATTIF_WORKER_CPU];
    double speed = log_uniform(random, 1, 10);
    double gpu_gain = chance(random, 0.8) ? log_uniform(random, 2, 30) : 0;
    double seconds = log_uniform(random, 2, 20); // on an even share of the CPUs, scaling perfectly
    context->arrival_seconds =
        context > scenario->contexts && chance(random, 0.25) ? uniform(random, 0, 3) : 0;
    context->declares_total = chance(random, 0.8);
    context->min_workers = chance(random, 0.15);
    context->max_workers = chance(random, 0.15) ? (int)ceil(cpus * uniform(random, 0.25, 0.75)) : 0;
    context->phase_count = 1 + (int)random_below(random, 4);
    for (int p = 0; p < context->phase_count; p++) {
        scenario_phase *phase = &context->phases[p];
        double cpu_speed = speed * log_uniform(random, 0.5, 2);
        phase->speeds[WATTIF_WORKER_CPU] = cpu_speed;
        phase->speeds[WATTIF_WORKER_GPU] = cpu_speed * gpu_gain * log_uniform(random, 0.5, 2);
        phase->work = speed * seconds * cpus / scenario->context_count / context->phase_count *
                      uniform(random, 0.5, 1.5);
        phase->tasks = (int)ceil(phase->work / cpu_speed / log_uniform(random, 0.005, 0.05));
        phase->spread = uniform(random, 0, 0.5);
        double scaling = uniform(random, 0, 1);
        phase->serial = scaling < 0.3 ? log_uniform(random, 0.005, 0.2) : 0;
        phase->saturation = scaling > 0.7 ? ceil(cpus * uniform(random, 0.1, 0.6)) : 0;
    }
}

static inline void random_scenario(uint64_t seed, share_scenario *scenario)
{
    struct random random = random_stream(seed, 0);
    *scenario = (share_scenario){.period_seconds = 0.01};
    int cpus = (int)log_uniform(&random, 8, 129);
    scenario->workers[WATTIF_WORKER_CPU] = cpus;
    scenario->workers[WATTIF_WORKER_GPU] =
        chance(&random, 0.6) ? 1 + (int)random_below(&random, (uint32_t)(cpus < 64 ? cpus / 8 : 8))
                             : 0;
    scenario->context_count = 2 + (int)random_below(&random, 7);
    for (int c = 0; c < scenario->context_count; c++) {
        snprintf(scenario->contexts[c].name, sizeof scenario->contexts[c].name, "code%d", c);
        random_context(&random, scenario, &scenario->contexts[c]);
    }
}

#endif
