// SPDX-License-Identifier: BSD-3-Clause
// Improves a plan step by step. Each step must gain a margin, so a balanced plan stays as it is.
#include <math.h>

#include "share/policies/finish_plan.h"

enum { CPU = WATTIF_WORKER_CPU, GPU = WATTIF_WORKER_GPU };

// Bounds the time of one decision. The next one goes on from where this one stopped.
enum { MOST_STEPS = 96, MOST_TRADES = 16 };

static const double MARGIN = 1.04;
static const double TRADE_MARGIN = 1.1;
static const double LEAST_ELASTICITY = 0.02;
// Stand for times, above any real one: from the least to the most pressing.
static const double ON_TRIAL = 1e90;
static const double STARVED = 1e100;
static const double BELOW_MINIMUM = 1e200;

// The workers of a kind that it can use. GPUs have the first call on its tasks.
static int usable(const share_claim *claim, int kind)
{
    int tasks = claim->tasks - (kind == CPU ? claim->held[GPU] : 0);
    return lesser(claim->useful[kind], greater(0, tasks));
}

// The workers of a kind that the context may give away.
static int claim_movable(const share_claim *claim, int kind)
{
    return greater(
        0, lesser(claim->held[kind] - claim->pinned[kind], claim_held(claim) - claim->least));
}

int claim_spare(const share_claim *claim, int kind)
{
    int spare = greater(claim->held[kind] - usable(claim, kind), claim_held(claim) - claim->most);
    return greater(0, lesser(claim_movable(claim, kind), spare));
}

static double rate_with(const share_claim *claim, int kind, int change)
{
    return rate_at(&claim->curves[kind], claim->held[kind] + change) +
           rate_at(&claim->curves[!kind], claim->held[!kind]);
}

// When the context ends. Where a worker helps it little, it counts as ending sooner: the phase may
// pass, and until then the worker does more elsewhere.
static double end_seconds(const share_claim *claim, int kind, int change)
{
    double elasticity = rate_elasticity(&claim->curves[kind], claim->held[kind] + change);
    return claim->work / rate_with(claim, kind, change) *
           sqrt(elasticity > LEAST_ELASTICITY ? elasticity : LEAST_ELASTICITY);
}

// A context at its maximum may still take GPUs, in place of slower CPU workers.
static int replaceable(const share_claim *claim, int kind)
{
    const rate_curve *cpu = &claim->curves[CPU];
    int cpus = claim->held[CPU];
    if (kind != GPU || cpus == claim->pinned[CPU] || claim->granularity > 1) {
        return 0;
    }
    double gain = rate_with(claim, GPU, 1) - rate_with(claim, GPU, 0);
    return gain > TRADE_MARGIN * (rate_at(cpu, cpus) - rate_at(cpu, cpus - 1));
}

static int wanted(const share_claim *claim, int kind)
{
    if (!claim_accepts(claim, kind)) {
        return 0;
    }
    int room = claim->most - claim_held(claim);
    // With a worker for each task, a GPU would only stand in for a CPU worker.
    room = claim->tasks <= claim_held(claim) && !replaceable(claim, kind) ? lesser(room, 0) : room;
    int more = lesser(usable(claim, kind) - claim->held[kind],
                      room == 0 ? replaceable(claim, kind) : room);
    return greater(more, claim->least - claim_held(claim));
}

// What a GPU is worth to a context shows only beside a CPU worker.
static bool is_on_trial(const share_claim *claim, int kind)
{
    return kind == CPU && isnan(claim->view->speeds[CPU]);
}

// When it finishes as it is; -1 if it wants no more of the kind.
static double need_seconds(const share_claim *claim, int kind)
{
    if (wanted(claim, kind) <= 0) {
        return -1;
    }
    if (claim_held(claim) < claim->least) {
        return BELOW_MINIMUM;
    }
    if (claim_held(claim) == 0) {
        return STARVED;
    }
    if (is_on_trial(claim, kind) && claim->held[kind] == 0) {
        return ON_TRIAL;
    }
    return end_seconds(claim, kind, 0);
}

// When it finishes without so many workers; 0 if it does not miss them.
static double loss_seconds(const share_claim *claim, int kind, int count)
{
    if (count > claim_movable(claim, kind)) {
        return INFINITY;
    }
    if (count <= claim_spare(claim, kind)) {
        return 0;
    }
    if (count == claim_held(claim)) {
        return 10 * STARVED; // only a minimum takes the last worker
    }
    if (is_on_trial(claim, kind) && count == claim->held[kind]) {
        return ON_TRIAL;
    }
    return end_seconds(claim, kind, -count);
}

// The least that it gives: a part of a group only when it has no more, and no use for them.
static int least_gift(const share_claim *claim, int kind)
{
    int spare = claim_spare(claim, kind);
    bool is_rest = spare > 0 && spare == claim_movable(claim, kind);
    return is_rest ? lesser(spare, claim->granularity) : claim->granularity;
}

// The most that should go in one step; 0 if none should.
static int step_size(const share_claim *from, const share_claim *to, int kind, double need,
                     int portion)
{
    int unit = greater(least_gift(from, kind), to->granularity);
    int most = lesser(claim_movable(from, kind), wanted(to, kind));
    if (most < unit) { // granularity yields to a context that could not run otherwise
        return need >= STARVED && loss_seconds(from, kind, most) < need ? most : 0;
    }
    int spare = claim_spare(from, kind);
    int count = lesser(most, spare >= unit ? lesser(spare, portion) : from->held[kind] / 4);
    int units = greater(1, count / unit);
    // A large step must not overshoot. The smallest need only bring the later end forward.
    while (units > 1 &&
           loss_seconds(from, kind, units * unit) > end_seconds(to, kind, units * unit)) {
        units /= 2;
    }
    return MARGIN * loss_seconds(from, kind, units * unit) < need ? units * unit : 0;
}

static void receive(share_plan *plan, share_claim *to, int kind, int count)
{
    if (claim_held(to) == to->most) {
        to->held[CPU] -= count;
        plan->parked[CPU] += count;
    }
    to->held[kind] += count;
}

static int index_of_most(const double *values, int count)
{
    int best = 0;
    double most = values[0];
    for (int i = 1; i < count; i++) {
        if (values[i] > most) {
            most = values[i];
            best = i;
        }
    }
    return best;
}

// Gives workers of one kind to the context that finishes last, from the one that misses them least.
static void level(share_plan *plan, int kind)
{
    double needs[WATTIF_MOST_CONTEXTS] = {0};
    double eases[WATTIF_MOST_CONTEXTS] = {0}; // losses, negated
    int takers = 0;
    int unused = plan->parked[kind];
    for (int i = 0; i < plan->claim_count; i++) {
        const share_claim *claim = &plan->claims[i];
        needs[i] = need_seconds(claim, kind);
        eases[i] = -loss_seconds(claim, kind, least_gift(claim, kind));
        takers += needs[i] >= 0;
        unused += claim_spare(claim, kind);
    }
    int portion = takers ? (unused + takers - 1) / takers : 0;
    for (int step = 0; takers && step < MOST_STEPS; step++) {
        int taker = index_of_most(needs, plan->claim_count);
        share_claim *to = &plan->claims[taker];
        if (needs[taker] < 0) {
            return;
        }
        int count = lesser(plan->parked[kind], wanted(to, kind));
        if (count >= to->granularity || (count > 0 && needs[taker] >= STARVED)) {
            count = lesser(count, greater(1, portion / to->granularity) * to->granularity);
            count -= count > to->granularity ? count % to->granularity : 0;
            plan->parked[kind] -= count;
        } else {
            double own_ease = eases[taker];
            eases[taker] = -INFINITY;
            int giver = index_of_most(eases, plan->claim_count);
            if (-eases[giver] * MARGIN >= needs[taker]) {
                return;
            }
            eases[taker] = own_ease;
            share_claim *from = &plan->claims[giver];
            count = step_size(from, to, kind, needs[taker], portion);
            if (count == 0) {
                needs[taker] = -1;
                continue;
            }
            from->held[kind] -= count;
            needs[giver] = need_seconds(from, kind);
            eases[giver] = -loss_seconds(from, kind, least_gift(from, kind));
        }
        receive(plan, to, kind, count);
        needs[taker] = need_seconds(to, kind);
        eases[taker] = -loss_seconds(to, kind, least_gift(to, kind));
    }
}

// The CPU workers that it could do without, at the same rate, with one more or one fewer GPU. That
// is negative for one fewer, and -INFINITY if it cannot be.
static double cpus_freed(const share_claim *claim, int change)
{
    int gpus = claim->held[GPU] + change;
    if (claim->tasks == 0 || claim->granularity > 1 || gpus < claim->pinned[GPU] ||
        (change > 0 ? gpus > usable(claim, GPU) : !claim_accepts(claim, CPU))) {
        return -INFINITY;
    }
    double rate = rate_with(claim, GPU, 0) - rate_at(&claim->curves[GPU], gpus);
    double cpus = rate_workers(&claim->curves[CPU], rate);
    if (change < 0 && cpus > lesser(lesser(claim->most, claim->tasks) - gpus, claim->useful[CPU])) {
        return -INFINITY;
    }
    if (rate < 0) { // it ends early, so it frees them for longer than it holds the GPU
        double own = rate_at(&claim->curves[CPU], claim->held[CPU]);
        return own > 0 ? claim->held[CPU] * (own - rate) / own
                       : -rate * claim->curves[CPU].points[0].pace;
    }
    return claim->held[CPU] - cpus;
}

// Swaps a GPU for CPU workers where it is worth more of them to the taker than to the giver.
// So each kind ends where its comparative advantage is.
static void trade(share_plan *plan)
{
    double bids[WATTIF_MOST_CONTEXTS] = {0};
    double asks[WATTIF_MOST_CONTEXTS] = {0}; // negated
    for (int i = 0; i < plan->claim_count; i++) {
        bids[i] = cpus_freed(&plan->claims[i], 1);
        asks[i] = cpus_freed(&plan->claims[i], -1);
    }
    for (int trades = 0; trades < MOST_TRADES; trades++) {
        int pair[] = {index_of_most(bids, plan->claim_count), 0};
        asks[pair[0]] = -INFINITY;
        pair[1] = index_of_most(asks, plan->claim_count);
        if (!(bids[pair[0]] > fmax(1, -asks[pair[1]] * TRADE_MARGIN))) {
            break;
        }
        const share_claim *buyer = &plan->claims[pair[0]];
        int price =
            lesser(greater(1, (int)ceil(-asks[pair[1]])), buyer->held[CPU] - buyer->pinned[CPU]);
        price = lesser(price, claim_held(buyer) + 1 - buyer->least);
        if (price < 1) {
            bids[pair[0]] = -INFINITY;
            continue;
        }
        for (int side = 0; side < 2; side++) {
            share_claim *claim = &plan->claims[pair[side]];
            claim->held[GPU] += side ? -1 : 1;
            claim->held[CPU] += side ? price : -price;
            bids[pair[side]] = cpus_freed(claim, 1);
            asks[pair[side]] = cpus_freed(claim, -1);
        }
    }
}

void share_plan_offer_parked(share_plan *plan)
{
    for (int kind = GPU; kind >= CPU; kind--) {
        if (plan->parked[kind] == 0 || plan->claim_count == 0) {
            continue;
        }
        for (int i = 0; i < plan->claim_count; i++) {
            share_claim *claim = &plan->claims[i];
            int count =
                lesser(plan->parked[kind], lesser(claim->most, claim->tasks) - claim_held(claim));
            count -= count % claim->granularity;
            if (count > 0 && claim_accepts(claim, kind)) {
                claim->held[kind] += count;
                plan->parked[kind] -= count;
            }
        }
    }
}

void share_plan_balance(share_plan *plan)
{
    if (plan->claim_count == 0) {
        return;
    }
    level(plan, CPU);
    if (plan->workers[GPU] > 0) {
        level(plan, GPU);
        if (plan->workers[CPU] > 0) {
            trade(plan);
        }
    }
}
