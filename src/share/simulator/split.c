// SPDX-License-Identifier: BSD-3-Clause
// Splits the workers between the contexts once, by weights.
#include "share/simulator/scenario.h"

// Sainte-Laguë's rule, after each context has its minimum and at least one worker.
static int next_owner(const share_scenario *scenario, const double *weights, int kind,
                      const int *of_kind, const int *held)
{
    int owner = WATTIF_PARKED;
    int best_urgency = 0;
    double best_quotient = 0;
    for (int c = 0; c < scenario->context_count; c++) {
        const scenario_context *context = &scenario->contexts[c];
        if (weights[c] <= 0 || context->phases[0].speeds[kind] <= 0 ||
            (context->max_workers > 0 && held[c] >= context->max_workers)) {
            continue;
        }
        bool has_choice = context->phases[0].speeds[!kind] > 0 && kind == WATTIF_WORKER_GPU &&
                          scenario->workers[WATTIF_WORKER_CPU] >= scenario->context_count;
        int urgency = !has_choice && (held[c] == 0 || held[c] < context->min_workers);
        double quotient = weights[c] / (2 * of_kind[c] + 1);
        if (urgency > best_urgency || (urgency == best_urgency && quotient > best_quotient)) {
            owner = c;
            best_urgency = urgency;
            best_quotient = quotient;
        }
    }
    return owner;
}

void scenario_split(const share_scenario *scenario, const double *weights, int *owners)
{
    int held[WATTIF_MOST_CONTEXTS] = {0};
    for (int kind = WATTIF_WORKER_GPU; kind >= WATTIF_WORKER_CPU; kind--) {
        int of_kind[WATTIF_MOST_CONTEXTS] = {0};
        int first = kind == WATTIF_WORKER_GPU ? scenario->workers[WATTIF_WORKER_CPU] : 0;
        for (int w = first; w < first + scenario->workers[kind]; w++) {
            owners[w] = next_owner(scenario, weights, kind, of_kind, held);
            if (owners[w] != WATTIF_PARKED) {
                of_kind[owners[w]]++;
                held[owners[w]]++;
            }
        }
    }
}
