// SPDX-License-Identifier: BSD-3-Clause
// A scenario for sharing workers, and its simulation if that is short.
#include "cli/share/scenario.h"
#include "fuzz/harness.h"
#include "share/policies.h"

enum { MOST_TASKS = 500, MOST_WORKERS = 64, MOST_PERIODS = 2000 };

// Even if the slowest worker does all the work.
static bool is_short(const share_scenario *scenario)
{
    int tasks = 0;
    double seconds = 0;
    for (int c = 0; c < scenario->context_count; c++) {
        const scenario_context *context = &scenario->contexts[c];
        seconds += context->arrival_seconds;
        for (const scenario_phase *phase = context->phases;
             phase < context->phases + context->phase_count; phase++) {
            tasks += phase->tasks;
            for (int kind = 0; kind < WATTIF_WORKER_KINDS; kind++) {
                seconds += phase->speeds[kind] > 0 ? phase->work / phase->speeds[kind] : 0;
            }
        }
    }
    int workers = scenario->workers[WATTIF_WORKER_CPU] + scenario->workers[WATTIF_WORKER_GPU];
    return seconds <= MOST_PERIODS * scenario->period_seconds && tasks <= MOST_TASKS &&
           workers <= MOST_WORKERS;
}

wattif_status fuzz_scenario(struct input input, wattif_error *err)
{
    static share_scenario scenario;
    scenario = (share_scenario){0};
    wattif_status status = share_scenario_read(input_save(input, "scenario.yaml"), &scenario, err);
    if (status != WATTIF_OK || !is_short(&scenario)) {
        return status;
    }
    require(scenario_bound_seconds(&scenario) > 0, "the bound is not a time");
    size_t count = 0;
    while (share_policies[count]) {
        count++;
    }
    // The input's length picks the policy, or else the static split.
    const wattif_share_policy *policy = share_policies[input.size % (count + 1)];
    scenario_outcome outcome;
    return scenario_run(&scenario, policy ? policy->name : NULL, 1, &outcome, err);
}
