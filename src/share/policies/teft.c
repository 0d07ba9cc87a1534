// SPDX-License-Identifier: BSD-3-Clause
// The policy `teft`: the earliest end of the tasks that are ready, none of which can be split.
#include "share/policies.h"
#include "share/policies/makespan.h"

enum { GAIN };

static void decide(const wattif_share_snapshot *now, wattif_share_decision *decision)
{
    struct load loads[WATTIF_MOST_CONTEXTS];
    for (int c = 0; c < now->context_count; c++) {
        loads[c] = (struct load){now->contexts[c]->ready_work, now->contexts[c]->ready_tasks};
    }
    makespan_decide(now, loads, now->settings[GAIN], decision);
}

const wattif_share_policy share_teft = {
    .size = sizeof(wattif_share_policy),
    .name = "teft",
    .summary = "the earliest end, from the tasks that are ready",
    .decide = decide,
    .settings = {[GAIN] = {"gain", 0.05}},
};
