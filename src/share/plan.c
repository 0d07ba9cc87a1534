// SPDX-License-Identifier: BSD-3-Clause
// Holding a policy's moves to the limits, and adding those that the limits or a starving context
// demand.
#include <string.h>

#include "share/hypervisor.h"

static int owner_of(const wattif_share *share, int worker)
{
    return share->workers[worker].view.owner;
}

static const wattif_context_options *limits(const wattif_share *share, int context)
{
    return &share->contexts[context].view.options;
}

// A context with ready work keeps a worker.
static int fewest(const wattif_share *share, int context)
{
    int least = limits(share, context)->min_workers;
    return least == 0 && share->contexts[context].view.ready_tasks > 0 ? 1 : least;
}

static void send(struct plan *plan, int worker, int to, enum cause cause)
{
    --*(plan->to[worker] == WATTIF_PARKED ? &plan->parked : &plan->counts[plan->to[worker]]);
    ++*(to == WATTIF_PARKED ? &plan->parked : &plan->counts[to]);
    plan->changed[worker / 64] |= UINT64_C(1) << worker % 64;
    plan->to[worker] = to;
    plan->causes[worker] = (uint8_t)cause;
}

static bool is_allowed(const wattif_share *share, wattif_move move)
{
    if (!share_has_worker(share, move.worker) || !share_is_resizable(share, move.to)) {
        return false;
    }
    const wattif_worker_view *worker = &share->workers[move.worker].view;
    const struct ban *ban = &share->bans[move.worker];
    return (ban->context != move.to || ban->end_seconds <= share->now.seconds) &&
           !worker->is_fixed && !worker->is_moving && share_is_resizable(share, worker->owner) &&
           share->plan.to[move.worker] == worker->owner &&
           (move.to == WATTIF_PARKED || context_can_use(&share->contexts[move.to], worker->kind));
}

// With fewer workers than contexts, a policy may let them take turns.
static bool is_turn(const wattif_share *share, int from, int to)
{
    return to != WATTIF_PARKED && limits(share, from)->min_workers == 0 &&
           context_size(&share->contexts[to]) == 0 && share->plan.counts[to] == 1 &&
           share->contexts[to].view.ready_tasks > 0;
}

// Whether the plan takes either context past a limit, or further past it.
static bool breaks_limit(const wattif_share *share, int from, int to)
{
    const int *counts = share->plan.counts;
    return (from != WATTIF_PARKED && counts[from] < fewest(share, from) &&
            counts[from] < context_size(&share->contexts[from]) && !is_turn(share, from, to)) ||
           (to != WATTIF_PARKED && counts[to] > limits(share, to)->max_workers &&
            counts[to] > context_size(&share->contexts[to]));
}

// Limits apply to the outcome, so that full contexts can swap workers. The last moves go first.
static void accept(wattif_share *share, const wattif_move *moves, int count)
{
    struct plan *plan = &share->plan;
    for (int i = 0; i < count; i++) {
        if (is_allowed(share, moves[i])) {
            send(plan, moves[i].worker, moves[i].to, CAUSE_POLICY);
        } else {
            plan->refused++;
        }
    }
    for (int before = -1; before != plan->refused;) {
        before = plan->refused;
        for (int i = count - 1; i >= 0; i--) {
            int worker = moves[i].worker;
            if (share_has_worker(share, worker) && plan->to[worker] != owner_of(share, worker) &&
                breaks_limit(share, owner_of(share, worker), plan->to[worker])) {
                send(plan, worker, owner_of(share, worker), CAUSE_POLICY);
                plan->refused++;
            }
        }
    }
}

static bool leaves_sooner(const wattif_worker_view *a, const wattif_worker_view *b)
{
    return a->priority != b->priority ? a->priority < b->priority
                                      : a->idle_for_seconds > b->idle_for_seconds;
}

// The worker that should leave `from` first, among those that `to` can use; or -1.
static int first_to_leave(const wattif_share *share, int from, int to)
{
    int best = -1;
    for (int i = 0; i < share->now.worker_count; i++) {
        const wattif_worker_view *worker = &share->workers[i].view;
        if (share->plan.to[i] == from && !worker->is_fixed &&
            (to == WATTIF_PARKED || context_can_use(&share->contexts[to], worker->kind)) &&
            (best < 0 || leaves_sooner(worker, &share->workers[best].view))) {
            best = i;
        }
    }
    return best;
}

// A parked worker, or else one of the context with the most to spare. Only a minimum may take the
// last worker of a context with ready work.
static int find_spare(const wattif_share *share, int to, bool is_for_minimum)
{
    int worker = share->plan.parked > 0 ? first_to_leave(share, WATTIF_PARKED, to) : -1;
    for (context_set tried = context_bit(to); worker < 0;) {
        int donor = -1;
        int most = 0;
        for (int i = 0; i < share->now.context_count; i++) {
            int count = share->plan.counts[i];
            int floor = is_for_minimum ? limits(share, i)->min_workers : fewest(share, i);
            bool has_work = share->contexts[i].view.ready_tasks > 0;
            int spare = count + (has_work ? 0 : WATTIF_MOST_WORKERS);
            if (count > floor && spare > most && !(tried & context_bit(i)) &&
                share_is_resizable(share, i)) {
                donor = i;
                most = spare;
            }
        }
        if (donor < 0) {
            break;
        }
        tried |= context_bit(donor);
        worker = first_to_leave(share, donor, to);
    }
    return worker;
}

static void mend(wattif_share *share, int context, enum cause cause)
{
    struct plan *plan = &share->plan;
    const wattif_context_options *options = limits(share, context);
    int least = cause == CAUSE_MINIMUM ? options->min_workers : fewest(share, context) > 0;
    bool is_excess = cause == CAUSE_EXCESS;
    while (is_excess ? plan->counts[context] > options->max_workers
                     : plan->counts[context] < least) {
        int worker = is_excess ? first_to_leave(share, context, WATTIF_PARKED)
                               : find_spare(share, context, cause == CAUSE_MINIMUM);
        if (worker < 0) {
            return;
        }
        send(plan, worker, is_excess ? WATTIF_PARKED : context, cause);
    }
}

void share_plan(wattif_share *share, const wattif_share_decision *decision)
{
    struct plan *plan = &share->plan;
    plan->refused = 0;
    plan->parked = share->now.worker_count;
    memset(plan->changed, 0, sizeof plan->changed);
    for (int i = 0; i < share->now.context_count; i++) {
        plan->counts[i] = context_size(&share->contexts[i]);
        plan->parked -= plan->counts[i];
    }
    int room = share->now.worker_count;
    accept(share, share->moves, decision->count < room ? decision->count : room);
    for (enum cause cause = CAUSE_EXCESS; cause < CAUSES; cause++) {
        for (int i = 0; i < share->now.context_count; i++) {
            if (share_is_resizable(share, i)) {
                mend(share, i, cause);
            }
        }
    }
}
