// SPDX-License-Identifier: BSD-3-Clause
// Reads a snapshot into a plan, and writes a plan as moves.
#include "share/policies/finish_plan.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { CPU = WATTIF_WORKER_CPU, GPU = WATTIF_WORKER_GPU, KINDS = WATTIF_WORKER_KINDS };

static const double TRIAL_WORKERS = 1.5; // the least with which a context tries fewer
static const double TRIAL_SHARE = 0.7;
static const double CLEAR_GAIN = 1.1;
static const double WIDE_PLATEAU = 1.3;
static const double OPTIMISM = 1.5;
static const double USUAL_GPU_GAIN = 10; // over a CPU worker, until any has been measured

// What is ready is only the start of an undeclared total. Beside contexts that know theirs, it
// would be paced to end with them and then run on alone; so there more is expected, and the more
// the longer it has lasted.
static double remaining_work(const wattif_context_view *view, bool is_any_declared)
{
    double declared = view->options.total_work - view->done_work;
    double work = declared > view->ready_work ? declared : view->ready_work;
    if (declared <= 0 && is_any_declared) {
        work = 2 * view->ready_work + view->done_work / 3;
    }
    return work > 0 ? work : 1e-30;
}

static void read_contexts(share_plan *plan)
{
    const wattif_share_snapshot *now = plan->now;
    bool is_any_declared = false;
    for (int c = 0; c < now->context_count; c++) {
        const wattif_context_view *view = now->contexts[c];
        is_any_declared |= view->is_open && view->options.total_work > view->done_work;
    }
    plan->claim_count = 0;
    for (int c = 0; c < now->context_count; c++) {
        const wattif_context_view *view = now->contexts[c];
        plan->claim_of[c] = view->is_open ? plan->claim_count : -1;
        if (!view->is_open) {
            continue;
        }
        plan->context_of[plan->claim_count] = c;
        share_claim *claim = &plan->claims[plan->claim_count++];
        claim->view = view;
        claim->work = remaining_work(view, is_any_declared);
        claim->tasks = 0;
        claim->least = view->options.min_workers;
        claim->most = view->options.max_workers > 0 ? view->options.max_workers : now->worker_count;
        claim->granularity = greater(1, view->options.granularity);
        for (int kind = 0; kind < KINDS; kind++) {
            claim->held[kind] = claim->pinned[kind] = 0;
            rate_curve_fit(&claim->curves[kind], view, kind);
        }
    }
}

static bool is_pinned(const wattif_worker_view *worker)
{
    return worker->is_fixed || worker->is_moving;
}

static void read_workers(share_plan *plan)
{
    const wattif_share_snapshot *now = plan->now;
    memset(plan->parked, 0, sizeof plan->parked);
    for (int w = 0; w < now->worker_count; w++) {
        const wattif_worker_view *worker = now->workers[w];
        if (worker->owner == WATTIF_PARKED) {
            plan->parked[worker->kind] += !is_pinned(worker);
        } else if (plan->claim_of[worker->owner] >= 0) {
            share_claim *claim = &plan->claims[plan->claim_of[worker->owner]];
            claim->held[worker->kind]++;
            claim->pinned[worker->kind] += is_pinned(worker);
        }
    }
    memcpy(plan->workers, plan->parked, sizeof plan->workers);
    for (int i = 0; i < plan->claim_count; i++) {
        share_claim *claim = &plan->claims[i];
        double ready = claim->view->ready_tasks;
        claim->tasks = ready >= now->worker_count ? now->worker_count : ready > 0 ? (int)ready : 0;
        plan->workers[CPU] += claim->held[CPU];
        plan->workers[GPU] += claim->held[GPU];
    }
}

// A kind that a context has not tried is taken to suit it better than it suits any other, so that
// it gets to try. A context with no speed at all is taken to be like the others.
static void guess_speeds(share_plan *plan)
{
    double least_gain = INFINITY;
    double most_gain = 0;
    double pace_sum = 0;
    int paces = 0;
    for (int i = 0; i < plan->claim_count; i++) {
        const rate_curve *curves = plan->claims[i].curves;
        if (curves[CPU].count && curves[GPU].count) {
            double gain = curves[CPU].points[0].pace / curves[GPU].points[0].pace;
            least_gain = gain < least_gain ? gain : least_gain;
            most_gain = gain > most_gain ? gain : most_gain;
        }
        if (curves[CPU].count || curves[GPU].count) {
            pace_sum += curves[CPU].count ? curves[CPU].points[0].pace
                                          : curves[GPU].points[0].pace * USUAL_GPU_GAIN;
            paces++;
        }
    }
    if (most_gain == 0) {
        least_gain = most_gain = USUAL_GPU_GAIN;
    }
    for (int i = 0; i < plan->claim_count; i++) {
        rate_curve *curves = plan->claims[i].curves;
        if (!curves[CPU].count) {
            double speed = paces ? paces / pace_sum : 1;
            if (curves[GPU].count) {
                speed = OPTIMISM / (least_gain * curves[GPU].points[0].pace);
            }
            rate_curve_assume(&curves[CPU], speed);
        }
        if (!curves[GPU].count) {
            rate_curve_assume(&curves[GPU], OPTIMISM * most_gain / curves[CPU].points[0].pace);
        }
    }
}

static int useful_workers(const share_claim *claim, int kind, int most, double loss)
{
    const rate_curve *curve = &claim->curves[kind];
    if (most == 0 || !claim_accepts(claim, kind)) {
        return 0;
    }
    // Until it has been seen to go slower with fewer workers, a context tries fewer.
    double fewest = curve->points[0].workers;
    double most_seen = curve->points[curve->count - 1].workers;
    if (fewest >= TRIAL_WORKERS &&
        rate_at(curve, most_seen) < CLEAR_GAIN * rate_at(curve, fewest)) {
        return lesser(most, greater(1, (int)(TRIAL_SHARE * fewest)));
    }
    double best = rate_at(curve, most);
    if (best - rate_at(curve, 0.9 * most) > 0.05 * best) {
        return most; // it still scales, and a small loss is not worth a worker
    }
    double enough = ceil(rate_workers(curve, (1 - loss) * best));
    if (most_seen < WIDE_PLATEAU * enough) { // too near to tell a plateau from noise
        enough = fmax(enough, ceil(1.5 * most_seen));
    }
    return enough < most ? greater(1, (int)enough) : most;
}

void share_plan_read(share_plan *plan, const wattif_share_snapshot *now, double loss)
{
    plan->now = now;
    read_contexts(plan);
    read_workers(plan);
    guess_speeds(plan);
    for (int i = 0; i < plan->claim_count; i++) {
        share_claim *claim = &plan->claims[i];
        for (int kind = 0; kind < KINDS; kind++) {
            int most = lesser(plan->workers[kind], claim->most);
            claim->useful[kind] = useful_workers(claim, kind, most, loss);
        }
    }
}

// The workers that may leave one context, or the parked ones, as a list through `next`.
typedef struct {
    int first;
    int surplus; // negative where workers are due
    long long least_rank, most_rank;
} worker_group;

// The lowest leaves first: by priority, and then the idle before the busy.
static long long rank_of(const wattif_worker_view *worker)
{
    return 2LL * worker->priority + !(worker->idle_for_seconds > 0);
}

// Appends the group's surplus workers to the moves, with no destination yet.
static void choose_leavers(const wattif_share_snapshot *now, const worker_group *group,
                           const short *next, wattif_share_decision *decision)
{
    long long low = group->least_rank;
    long long high = group->most_rank;
    while (low < high) { // to the rank of the last that leaves
        long long middle = low + (high - low) / 2;
        int count = 0;
        for (int w = group->first; w >= 0; w = next[w]) {
            count += rank_of(now->workers[w]) <= middle;
        }
        if (count >= group->surplus) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    int end = decision->count + group->surplus;
    for (int takes_ties = low == group->least_rank; takes_ties < 2; takes_ties++) {
        for (int w = group->first; w >= 0 && decision->count < end; w = next[w]) {
            long long rank = rank_of(now->workers[w]);
            if (takes_ties ? rank == low : rank < low) {
                decision->moves[decision->count++] = (wattif_move){w, WATTIF_PARKED};
            }
        }
    }
}

static void write_kind(const share_plan *plan, int kind, const int *surpluses,
                       wattif_share_decision *decision)
{
    const wattif_share_snapshot *now = plan->now;
    worker_group groups[WATTIF_MOST_CONTEXTS + 1];
    short next[WATTIF_MOST_WORKERS];
    int parked = plan->claim_count;
    for (int i = 0; i <= parked; i++) {
        groups[i] = (worker_group){-1, surpluses[i], INT64_MAX, INT64_MIN};
    }
    for (int w = 0; w < now->worker_count; w++) {
        const wattif_worker_view *worker = now->workers[w];
        int i = worker->owner == WATTIF_PARKED ? parked : plan->claim_of[worker->owner];
        if (i < 0 || groups[i].surplus <= 0 || (int)worker->kind != kind || is_pinned(worker)) {
            continue;
        }
        long long rank = rank_of(worker);
        next[w] = (short)groups[i].first;
        groups[i].first = w;
        groups[i].least_rank = rank < groups[i].least_rank ? rank : groups[i].least_rank;
        groups[i].most_rank = rank > groups[i].most_rank ? rank : groups[i].most_rank;
    }
    int move = decision->count;
    for (int i = 0; i <= parked; i++) {
        if (groups[i].surplus > 0) {
            choose_leavers(now, &groups[i], next, decision);
        }
    }
    for (int i = 0; i < parked; i++) {
        for (int due = -groups[i].surplus; due > 0; due--) {
            decision->moves[move++].to = plan->context_of[i];
        }
    }
}

void share_plan_write(const share_plan *plan, wattif_share_decision *decision)
{
    int surpluses[KINDS][WATTIF_MOST_CONTEXTS + 1] = {0};
    const wattif_share_snapshot *now = plan->now;
    for (int w = 0; w < now->worker_count; w++) {
        const wattif_worker_view *worker = now->workers[w];
        if (worker->owner != WATTIF_PARKED && plan->claim_of[worker->owner] >= 0) {
            surpluses[worker->kind][plan->claim_of[worker->owner]]++;
        }
    }
    int unused = 0;
    for (int kind = 0; kind < KINDS; kind++) {
        int *surplus = surpluses[kind];
        bool changes = false;
        for (int i = 0; i < plan->claim_count; i++) {
            const share_claim *claim = &plan->claims[i];
            int needed = greater(claim->held[kind], lesser(claim->useful[kind], claim->tasks));
            unused += greater(0, surplus[i] - needed);
            surplus[i] -= claim->held[kind];
            surplus[plan->claim_count] -= surplus[i];
            changes |= surplus[i] != 0;
        }
        if (changes) {
            write_kind(plan, kind, surplus, decision);
        }
    }
    snprintf(decision->reason, sizeof decision->reason, "%s",
             2 * unused > decision->count ? "workers were idle or added no speed"
                                          : "so that the contexts finish together");
}
