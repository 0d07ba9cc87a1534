// SPDX-License-Identifier: BSD-3-Clause
// The thread that decides: once a period, sooner when its bell rings, and seldom when all is quiet.
#include <signal.h>
#include <string.h>

#include "base/host.h"
#include "share/futex.h"
#include "share/hypervisor.h"

// Decisions are at least so far apart, and twice as far each time that it is rung in vain.
static const double SHORTEST_REST_SECONDS = 100e-6;
static const double DOZE_SECONDS = 1;
enum { QUIET_DECISIONS = 16 }; // before it dozes

void share_ring(wattif_share *share)
{
    if (share->bell != BELL_RUNG && atomic_exchange(&share->bell, BELL_RUNG) == BELL_LISTENING) {
        futex_wake(&share->bell);
    }
}

// Says which reports should ring. Gives whether any task is ready.
static bool set_alarms(wattif_share *share, bool is_dozing)
{
    context_set spare = 0;
    bool has_parked = false;
    for (int i = 0; i < share->now.worker_count; i++) {
        const wattif_worker_view *worker = &share->workers[i].view;
        spare |= worker->idle_for_seconds > 0 ? context_bit(worker->owner) : 0;
        has_parked |= worker->owner == WATTIF_PARKED;
    }
    context_set wanting = 0;
    context_set watched = 0;
    for (int i = 0; i < share->now.context_count; i++) {
        const struct share_context *context = &share->contexts[i];
        double ready = context->view.ready_tasks;
        bool could_gain = has_parked || (spare & ~context_bit(i));
        wanting |= ready > 0 ? context_bit(i) : 0;
        watched |=
            ready == 0 || (could_gain && ready <= context_size(context)) ? context_bit(i) : 0;
    }
    // A store takes the line from every worker, so make none that changes nothing.
    if (share->wanting != wanting || share->watched != watched || share->is_dozing != is_dozing) {
        share->wanting = wanting;
        share->watched = watched;
        share->is_dozing = is_dozing;
    }
    return wanting != 0;
}

static void *keep_deciding(void *argument)
{
    wattif_share *share = argument;
    double period = share->options.period_seconds;
    double rest = 0;
    int quiet = 0;
    for (;;) {
        bool was_rung = atomic_exchange(&share->bell, BELL_DEAF) == BELL_RUNG;
        if (share->is_closing) {
            return NULL;
        }
        pthread_mutex_lock(&share->lock);
        uint64_t tasks = share->tasks_seen;
        bool has_moved = share_decide(share) > 0;
        bool is_active = has_moved || share->pending_moves > 0 || share->tasks_seen != tasks;
        bool may_doze = !is_active && quiet == QUIET_DECISIONS;
        is_active |= set_alarms(share, may_doze && !share->wanting);
        pthread_mutex_unlock(&share->lock);

        quiet = is_active ? 0 : quiet + (quiet < QUIET_DECISIONS);
        rest = fmin(period, fmax(SHORTEST_REST_SECONDS, was_rung && !has_moved ? 2 * rest : 0));
        double start = host_steady_seconds();
        uint32_t deaf = BELL_DEAF;
        if (atomic_compare_exchange_strong(&share->bell, &deaf, BELL_LISTENING)) {
            futex_sleep(&share->bell, BELL_LISTENING,
                        share->is_dozing ? fmax(period, DOZE_SECONDS) : period);
        }
        double slept = host_steady_seconds() - start;
        futex_sleep(&share->is_closing, false, rest - slept);
        rest = slept > 2 * rest ? 0 : rest;
    }
}

wattif_status share_start_thread(wattif_share *share, wattif_error *err)
{
    // The program's signals are not for us.
    sigset_t all;
    sigset_t saved;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    int failure = pthread_create(&share->thread, NULL, keep_deciding, share);
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    if (failure) {
        return error_set(err, WATTIF_ESYSTEM, "cannot start the thread that moves workers: %s",
                         strerror(failure));
    }
    share->has_thread = true;
    pthread_setname_np(share->thread, "wattif-share");
    return WATTIF_OK;
}

void share_end_thread(wattif_share *share)
{
    if (share->has_thread) {
        share->is_closing = true;
        futex_wake(&share->is_closing);
        share_ring(share);
        pthread_join(share->thread, NULL);
    }
}
