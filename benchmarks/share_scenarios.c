// SPDX-License-Identifier: BSD-3-Clause
// share_scenarios changing|alike FIRST COUNT POLICY...: makespans over the bound, on seeded
// scenarios.
#include <stdlib.h>
#include <string.h>

#include "base/statistics.h"
#include "share_simulator/random_scenario.h"

enum { MOST_SCENARIOS = 10000 };

static share_scenario scenario;
static double bounds[MOST_SCENARIOS], ratios[MOST_SCENARIOS], moves[MOST_SCENARIOS],
    held[MOST_SCENARIOS];

static void make_phases_alike(void)
{
    for (int c = 0; c < scenario.context_count; c++) {
        for (int p = 1; p < scenario.contexts[c].phase_count; p++) {
            scenario.contexts[c].phases[p] = scenario.contexts[c].phases[0];
        }
    }
}

static bool compare(const char *policy, bool are_phases_alike, uint64_t first, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        random_scenario(first + i, &scenario);
        if (are_phases_alike) {
            make_phases_alike();
        }
        bounds[i] = bounds[i] > 0 ? bounds[i] : scenario_bound_seconds(&scenario);
        scenario_outcome outcome;
        wattif_error err = {"the makespan is below the bound"};
        if (scenario_run(&scenario, strcmp(policy, "static") ? policy : NULL, first + i, &outcome,
                         &err) != WATTIF_OK ||
            outcome.makespan_seconds < bounds[i] * (1 - 1e-9)) {
            fprintf(stderr, "%s, scenario %zu: %s\n", policy, (size_t)first + i, err.text);
            return false;
        }
        int workers = scenario.workers[WATTIF_WORKER_CPU] + scenario.workers[WATTIF_WORKER_GPU];
        ratios[i] = outcome.makespan_seconds / bounds[i];
        moves[i] = (double)outcome.moves / workers;
        held[i] = outcome.worker_seconds / workers / bounds[i];
    }
    double median = median_of(ratios, count); // which sorts them
    printf("%-12s %8.3f %8.3f %8.3f %14.1f %14.3f\n", policy, median,
           quantile_of(ratios, count, 0.9), ratios[count - 1], median_of(moves, count),
           median_of(held, count));
    return true;
}

int main(int argc, char **argv)
{
    size_t count = argc > 4 ? strtoul(argv[3], NULL, 10) : 0;
    if (count == 0 || count > MOST_SCENARIOS) {
        fprintf(stderr, "usage: share_scenarios changing|alike FIRST COUNT POLICY...\n");
        return 2;
    }
    printf("%-12s %8s %8s %8s %14s %14s\n", "policy", "median", "90th", "worst", "moves/worker",
           "worker-seconds");
    for (int i = 4; i < argc; i++) {
        if (!compare(argv[i], strcmp(argv[1], "alike") == 0, strtoull(argv[2], NULL, 10), count)) {
            return 1;
        }
    }
    return 0;
}
