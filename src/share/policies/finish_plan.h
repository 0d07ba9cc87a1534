// SPDX-License-Identifier: BSD-3-Clause
// What `finish` and `energy` share: a plan of how many workers of each kind each context holds.
#ifndef WATTIF_SHARE_POLICIES_FINISH_PLAN_H
#define WATTIF_SHARE_POLICIES_FINISH_PLAN_H

#include "base/array.h"
#include "share/policies/finish_curve.h"

// What a context has and needs. The arrays are by kind.
typedef struct {
    const wattif_context_view *view;
    double work;     // that remains
    int tasks;       // workers that it can keep busy now
    int least, most; // workers of all kinds
    int granularity;
    int held[WATTIF_WORKER_KINDS];
    int pinned[WATTIF_WORKER_KINDS]; // of those held: fixed, or still on their way
    int useful[WATTIF_WORKER_KINDS]; // more would add no speed
    rate_curve curves[WATTIF_WORKER_KINDS];
} share_claim;

typedef struct {
    const wattif_share_snapshot *now;
    share_claim claims[WATTIF_MOST_CONTEXTS]; // of the open contexts
    int claim_count;
    int claim_of[WATTIF_MOST_CONTEXTS]; // -1 for a context that is not open
    int context_of[WATTIF_MOST_CONTEXTS];
    int parked[WATTIF_WORKER_KINDS];  // and free to move
    int workers[WATTIF_WORKER_KINDS]; // those, and all of the open contexts'
} share_plan;

static inline int claim_held(const share_claim *claim)
{
    return claim->held[WATTIF_WORKER_CPU] + claim->held[WATTIF_WORKER_GPU];
}

static inline bool claim_accepts(const share_claim *claim, int kind)
{
    unsigned kinds = claim->view->options.kinds;
    return kinds == 0 || (kinds & 1U << kind);
}

// Starts from the present owners. Workers are useful until a context has all but the fraction
// `loss` of the rate that the whole machine would give it.
void share_plan_read(share_plan *plan, const wattif_share_snapshot *now, double loss);

// Changes the plan so that the contexts finish together, and as early as they can.
void share_plan_balance(share_plan *plan);

// Gives parked workers to contexts that have tasks for them, even if they seem to add no speed.
void share_plan_offer_parked(share_plan *plan);

// The workers of a kind that the context may give away and cannot use.
int claim_spare(const share_claim *claim, int kind);

// Chooses the workers that take the present owners to the plan, and gives the reason.
void share_plan_write(const share_plan *plan, wattif_share_decision *decision);

#endif
