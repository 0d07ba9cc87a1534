// SPDX-License-Identifier: BSD-3-Clause
// Prints what each live policy does to the energy and time of simulated programs.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/statistics.h"
#include "simulation.h"

// Other seeds than the tests have.
enum { NODES = 300, FIRST_SEED = 1000000 };
#define ROUNDING 1e-9

static const struct family {
    const char *name;
    double shortest_seconds;
    double longest_seconds;
    double most_jitter;
    double tolerance; // of the energy, for a trial that no later wait pays back
} families[] = {
    {"20 ms to 0.5 s", 0.02, 0.5, 0.1, ROUNDING},
    {"0.5 to 5 s", 0.5, 5, 0.1, ROUNDING},
    {"5 to 60 s", 5, 60, 0.1, ROUNDING},
    {"0.5 to 60 s, irregular", 0.5, 60, 0.95, 0.002},
};

// Gives whether it kept to the slowdown and the baseline's energy on every node.
static bool print_row(const struct family *family, const char *policy, const char *heading)
{
    double energies[NODES];
    double times[NODES];
    int dearer = 0;
    int late = 0;
    for (int i = 0; i < NODES; i++) {
        struct scenario scenario = scenario_draw(FIRST_SEED + (uint64_t)i, family->shortest_seconds,
                                                 family->longest_seconds, family->most_jitter);
        struct outcome alone = simulate(&scenario, NULL);
        struct outcome steered = simulate(&scenario, policy);
        energies[i] = steered.joules / alone.joules - 1;
        times[i] = steered.seconds / alone.seconds - 1;
        dearer += energies[i] > ROUNDING;
        late += times[i] > scenario.max_slowdown;
        energies[i] = fabs(energies[i]) > ROUNDING ? 100 * energies[i] : 0;
        times[i] = fabs(times[i]) > ROUNDING ? 100 * times[i] : 0;
    }
    printf("| %s | `%s` | %+.1f%% | %+.3f%% | %d | %+.1f%% | %+.1f%% | %d |\n", heading, policy,
           quantile_of(energies, NODES, 0.5), quantile_of(energies, NODES, 1), dearer,
           quantile_of(times, NODES, 0.5), quantile_of(times, NODES, 1), late);
    return quantile_of(energies, NODES, 1) <= 100 * family->tolerance && late == 0;
}

int main(void)
{
    static const char *const rules[] = {"minmax", "system",  "ranked",
                                        "scaled", "maxfreq", "static"};
    printf("Live policies against none, simulated on %d nodes for each length of phase\n\n"
           "| phases | policy | energy, median | worst | runs with more | time, median | worst "
           "| runs over 5%% |\n|---|---|--:|--:|--:|--:|--:|--:|\n",
           NODES);
    bool has_passed = true;
    for (const struct family *family = families; family < families + COUNT_OF(families); family++) {
        has_passed &= print_row(family, "adaptive", family->name);
        for (size_t i = 0; i < COUNT_OF(rules); i++) {
            print_row(family, rules[i], "");
        }
    }
    return has_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
