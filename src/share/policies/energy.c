// SPDX-License-Identifier: BSD-3-Clause
// The policy that does as `finish` does, and parks the workers that add no speed.
#include <math.h>

#include "share/policies.h"
#include "share/policies/finish_plan.h"

enum { LOSS };

static void park_spare(share_plan *plan, share_claim *claim, int kind)
{
    int spare = claim_spare(claim, kind);
    if (claim->tasks > 0) {
        spare -= spare % claim->granularity;
    }
    claim->held[kind] -= spare;
    plan->parked[kind] += spare;
}

static void decide(const wattif_share_snapshot *now, wattif_share_decision *decision)
{
    double loss = fmin(now->settings[LOSS], 1);
    share_plan plan;
    share_plan_read(&plan, now, loss);
    share_plan_balance(&plan);
    for (int i = 0; i < plan.claim_count; i++) {
        for (int kind = 0; kind < WATTIF_WORKER_KINDS; kind++) {
            park_spare(&plan, &plan.claims[i], kind);
        }
    }
    share_plan_write(&plan, decision);
}

const wattif_share_policy share_energy = {
    .size = sizeof share_energy,
    .name = "energy",
    .summary = "as finish, and park the workers that are idle or add no speed",
    .decide = decide,
    .settings = {[LOSS] = {"loss", 0.05}},
};
