// SPDX-License-Identifier: BSD-3-Clause
// The policy `ispeed_lp`: speeds in proportion to the contexts' samples, or equal if one has none.
#include "share/policies.h"
#include "share/policies/makespan.h"

enum { GAIN };

static void decide(const wattif_share_snapshot *now, wattif_share_decision *decision)
{
    bool has_samples = true;
    for (int c = 0; c < now->context_count; c++) {
        has_samples &= !now->contexts[c]->is_open || now->contexts[c]->options.sample_work > 0;
    }
    struct load loads[WATTIF_MOST_CONTEXTS];
    for (int c = 0; c < now->context_count; c++) {
        loads[c] = (struct load){.work = has_samples ? now->contexts[c]->options.sample_work : 1};
    }
    makespan_decide(now, loads, now->settings[GAIN], decision);
}

const wattif_share_policy share_ispeed_lp = {
    .size = sizeof(wattif_share_policy),
    .name = "ispeed_lp",
    .summary = "speeds in proportion to the contexts' samples",
    .decide = decide,
    .settings = {[GAIN] = {"gain", 0.05}},
};
