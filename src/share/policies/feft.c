// SPDX-License-Identifier: BSD-3-Clause
// The policy `feft`: the earliest end of all the work that is left.
#include "share/policies.h"
#include "share/policies/makespan.h"

enum { GAIN };

static void decide(const wattif_share_snapshot *now, wattif_share_decision *decision)
{
    struct load loads[WATTIF_MOST_CONTEXTS];
    for (int c = 0; c < now->context_count; c++) {
        loads[c] = (struct load){.work = roster_work_left(now->contexts[c])};
    }
    makespan_decide(now, loads, now->settings[GAIN], decision);
}

const wattif_share_policy share_feft = {
    .size = sizeof(wattif_share_policy),
    .name = "feft",
    .summary = "the earliest end, from the work that is left",
    .decide = decide,
    .settings = {[GAIN] = {"gain", 0.05}},
};
