// SPDX-License-Identifier: BSD-3-Clause
// One decision, from the snapshot to the moves, and the life of a move.
#include "share/futex.h"
#include "share/hypervisor.h"

void share_end_pending(wattif_share *share, int worker)
{
    wattif_worker_view *view = &share->workers[worker].view;
    share->pending_moves -= view->is_moving;
    view->is_moving = false;
}

void share_seat(wattif_share *share, int worker, int to, const char *reason)
{
    wattif_worker_view *view = &share->workers[worker].view;
    int from = view->owner;
    share_end_pending(share, worker);
    if (from != WATTIF_PARKED) {
        share->contexts[from].view.workers[view->kind]--;
    }
    if (to != WATTIF_PARKED) {
        share->contexts[to].view.workers[view->kind]++;
    }
    view->owner = share->plan.to[worker] = to;
    view->priority = to == WATTIF_PARKED ? 0 : share->priorities[to][worker];
    view->arrival = share->arrivals++;
    view->window_work = view->idle_seconds = view->idle_for_seconds = 0;
    share->workers[worker].origin = from;
    share->workers[worker].arrived_seconds = share->now.seconds;
    share->moved |= context_bit(from) | context_bit(to);
    _Atomic uint32_t *seat = &share->desks[worker].seat;
    atomic_store_explicit(seat, seat_after(*seat, to), memory_order_release);
    share_timeline_hold(share, worker, reason);
}

void share_move(wattif_share *share, int worker, int to, const char *reason)
{
    wattif_worker_view *view = &share->workers[worker].view;
    int from = view->owner;
    share_seat(share, worker, to, reason);
    if (share->options.acknowledge_seconds > 0 && to != WATTIF_PARKED) {
        view->is_moving = true;
        share->pending_moves++;
    }
    if (from == WATTIF_PARKED) {
        // Either the worker sees its new seat, or we see that it sleeps.
        struct desk *desk = &share->desks[worker];
        if (atomic_fetch_add(&desk->sleepers, 0) > 0) {
            futex_wake(&desk->seat);
        }
    }
    if (share->options.move) {
        share->options.move(share->options.user, worker, from, to);
    }
}

// Since the move, either context may have changed so that the way back would break a limit.
static bool can_return(const wattif_share *share, const struct share_worker *worker)
{
    const struct share_context *from = &share->contexts[worker->view.owner];
    if (from->is_stopped || !share_is_resizable(share, worker->origin) ||
        context_size(from) <= from->view.options.min_workers) {
        return false;
    }
    if (worker->origin == WATTIF_PARKED) {
        return true;
    }
    const struct share_context *to = &share->contexts[worker->origin];
    return context_can_use(to, worker->view.kind) &&
           context_size(to) < to->view.options.max_workers;
}

// Without this, a policy would ask for the same move at once, for ever.
static void ban_move(wattif_share *share, int worker)
{
    double timeout = share->options.acknowledge_seconds;
    double seconds = fmin(4 * fmax(share->bans[worker].seconds, timeout), 256 * timeout);
    share->bans[worker] =
        (struct ban){share->workers[worker].view.owner, seconds, share->now.seconds + seconds};
}

static int settle_pending(wattif_share *share)
{
    static const char reason[] = "a move was not acknowledged in time";
    int withdrawn = 0;
    for (int i = 0; share->pending_moves > 0 && i < share->now.worker_count; i++) {
        struct share_worker *worker = &share->workers[i];
        if (!worker->view.is_moving) {
            continue;
        }
        if (share->desks[i].acknowledged == share->desks[i].seat) {
            share->moved |= context_bit(worker->origin) | context_bit(worker->view.owner);
            share->bans[i] = (struct ban){0};
        } else if (share->now.seconds - worker->arrived_seconds <
                   share->options.acknowledge_seconds) {
            continue;
        } else if (can_return(share, worker)) {
            ban_move(share, i);
            share_move(share, i, worker->origin, reason);
            withdrawn++;
        }
        share_end_pending(share, i);
    }
    share_log(share, withdrawn, 0, reason);
    share_restart_windows(share);
    return withdrawn;
}

static int carry_out(wattif_share *share, const char *policy_reason)
{
    const char *const reasons[CAUSES] = {
        [CAUSE_POLICY] = *policy_reason ? policy_reason : share->policy->name,
        [CAUSE_EXCESS] = "a context was above its maximum",
        [CAUSE_MINIMUM] = "a context was below its minimum",
        [CAUSE_STARVING] = "a context had ready work and no worker",
    };
    const struct plan *plan = &share->plan;
    int moves[CAUSES] = {0};
    for (int word = 0; word < WATTIF_MOST_WORKERS / 64; word++) {
        for (uint64_t changed = plan->changed[word]; changed; changed &= changed - 1) {
            int i = 64 * word + __builtin_ctzll(changed);
            if (plan->to[i] != share->workers[i].view.owner) {
                share_move(share, i, plan->to[i], reasons[plan->causes[i]]);
                moves[plan->causes[i]]++;
            }
        }
    }
    int total = 0;
    for (enum cause cause = 0; cause < CAUSES; cause++) {
        share_log(share, moves[cause], cause == CAUSE_POLICY ? plan->refused : 0, reasons[cause]);
        total += moves[cause];
    }
    share_restart_windows(share);
    return total;
}

size_t share_decide(wattif_share *share)
{
    share_observe(share);
    share_update_speeds(share);
    int moves = settle_pending(share);
    wattif_share_decision decision = {.size = sizeof decision, .moves = share->moves};
    if (share->live && share->now.worker_count > 0) {
        share->policy->decide(&share->now, &decision);
        decision.reason[sizeof decision.reason - 1] = '\0';
    }
    share_plan(share, &decision);
    moves += carry_out(share, decision.reason);
    for (int i = 0; i < share->now.context_count; i++) {
        share->contexts[i].view.offers = 0;
    }
    return (size_t)moves;
}

size_t wattif_share_decide(wattif_share *share)
{
    if (share_lock(share, NULL) != WATTIF_OK) {
        return 0;
    }
    size_t moves = share_decide(share);
    pthread_mutex_unlock(&share->lock);
    return moves;
}
