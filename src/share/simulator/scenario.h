// SPDX-License-Identifier: BSD-3-Clause
// Described contexts and workers, their simulation under a policy, and a bound on any makespan.
#ifndef WATTIF_SHARE_SIMULATOR_SCENARIO_H
#define WATTIF_SHARE_SIMULATOR_SCENARIO_H

#include <stdint.h>

#include <wattif/share.h>

enum { SCENARIO_MOST_PHASES = 16, SCENARIO_MOST_DECISIONS = 2000000 };

// Independent tasks, which are all ready once the phase before has ended.
typedef struct {
    double work;
    int tasks;
    double spread;                      // a task is larger or smaller by up to this share
    double speeds[WATTIF_WORKER_KINDS]; // of a lone worker; 0, in all phases, if it cannot run
    double serial;                      // Amdahl's share
    double saturation;                  // workers beyond these add nothing; 0 for no such point
} scenario_phase;

typedef struct {
    char name[32];
    double arrival_seconds;
    int min_workers, max_workers, granularity; // as in wattif_context_options
    bool declares_total;
    int phase_count;
    scenario_phase phases[SCENARIO_MOST_PHASES];
} scenario_context;

typedef struct {
    int workers[WATTIF_WORKER_KINDS];
    double period_seconds;
    int context_count;
    scenario_context contexts[WATTIF_MOST_CONTEXTS];
} share_scenario;

typedef struct {
    double makespan_seconds; // INFINITY if a context is left without workers for good
    double worker_seconds;   // outside the park
    uint64_t moves;
    double end_seconds[WATTIF_MOST_CONTEXTS];
} scenario_outcome;

// Work a second of so many busy workers of one kind. It is concave and never falls. The kinds add
// up, as each has its own memory.
static inline double phase_rate(const scenario_phase *phase, int kind, int workers)
{
    double n = phase->saturation > 0 && workers > phase->saturation ? phase->saturation : workers;
    return workers > 0 ? phase->speeds[kind] * n / (1 + phase->serial * (n - 1)) : 0;
}

static inline double context_work(const scenario_context *context)
{
    double work = 0;
    for (int p = 0; p < context->phase_count; p++) {
        work += context->phases[p].work;
    }
    return work;
}

// Runs the hypervisor on a virtual clock. A NULL policy is the static split by work.
wattif_status scenario_run(const share_scenario *scenario, const char *policy, uint64_t seed,
                           scenario_outcome *out, wattif_error *err);

// No schedule ends sooner, whatever it knows beforehand. Some worker must suit each context.
double scenario_bound_seconds(const share_scenario *scenario);

// Deals out the workers, CPUs first in `owners`, in proportion to the weights and within the
// limits. A context of weight 0 gets none.
void scenario_split(const share_scenario *scenario, const double *weights, int *owners);

#endif
