// SPDX-License-Identifier: BSD-3-Clause
// The default policy: the contexts finish together, and none holds workers that another can use.
#include "share/policies.h"
#include "share/policies/finish_plan.h"

static const double NEGLIGIBLE_LOSS = 0.02;

static void decide(const wattif_share_snapshot *now, wattif_share_decision *decision)
{
    share_plan plan;
    share_plan_read(&plan, now, NEGLIGIBLE_LOSS);
    share_plan_balance(&plan);
    share_plan_offer_parked(&plan);
    share_plan_write(&plan, decision);
}

const wattif_share_policy share_finish = {
    .size = sizeof share_finish,
    .name = "finish",
    .summary = "finish together, by each context's measured speed-up; lend idle workers at once",
    .decide = decide,
};
