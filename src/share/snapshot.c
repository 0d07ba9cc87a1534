// SPDX-License-Identifier: BSD-3-Clause
// Turning what workers have reported into the snapshot that policies see.
#include <math.h>

#include "share/hypervisor.h"

enum { FETCH_AHEAD = 12 };

// fmax is a call, and this runs for each worker.
static double larger(double a, double b)
{
    return a > b ? a : b;
}

static struct amount *seen_of(wattif_share *share, int id, int context)
{
    struct share_worker *worker = &share->workers[id];
    if (worker->seen_context != context) {
        share->seen[worker->seen_context][id] = worker->seen;
        worker->seen = share->seen[context][id];
        worker->seen_context = context;
    }
    return &worker->seen;
}

static void collect_tasks(wattif_share *share, int id, int of)
{
    const struct tally *tally = &share->desks[id].done[of];
    struct amount *seen = seen_of(share, id, of);
    uint64_t tasks = tally->tasks;
    if (tasks == seen->tasks) {
        return;
    }
    struct amount done = {tally->work, tasks};
    double work = done.work - seen->work;
    wattif_worker_view *worker = &share->workers[id].view;
    struct share_context *context = &share->contexts[of];
    context->view.done_tasks += (double)(tasks - seen->tasks);
    context->view.done_work += work;
    context->view.window_work += work;
    context->interval.work[worker->kind] += work;
    context->interval.tasks[worker->kind] += (double)(tasks - seen->tasks);
    worker->window_work += worker->owner == of ? work : 0;
    share->tasks_seen += tasks - seen->tasks;
    *seen = done;
}

static void observe_worker(wattif_share *share, int id)
{
    struct desk *desk = &share->desks[id];
    struct share_worker *worker = &share->workers[id];
    int last = desk->context;
    context_set news = context_bit(last) | (desk->left ? atomic_exchange(&desk->left, 0) : 0);
    for (; news; news &= news - 1) {
        collect_tasks(share, id, __builtin_ctzll(news));
    }

    double now = share->now.seconds;
    double mark = desk->idle_mark;
    double passed = now - worker->seen_seconds;
    double idle = (mark < 0 ? mark + 1 + now : mark) - worker->seen_idle_seconds;
    double since = larger(desk->idle_since, worker->arrived_seconds);
    // The worker reads the clock at other moments than we do; what is cut here counts next time.
    idle = idle > passed || (mark < 0 && since <= worker->seen_seconds) ? passed : larger(idle, 0);
    worker->seen_seconds = now;
    worker->seen_idle_seconds += idle;
    worker->view.idle_seconds += idle;
    // One that fell idle at this very moment must not look as if it worked.
    worker->view.idle_for_seconds =
        mark < 0 ? larger(now - since, now > worker->arrived_seconds ? 1e-9 : 0) : 0;
    if (worker->view.owner != WATTIF_PARKED) {
        share->contexts[worker->view.owner].interval.busy_seconds[worker->view.kind] +=
            passed - idle;
    }
}

static void begin(wattif_share *share, int id, double earlier_seconds)
{
    struct share_context *context = &share->contexts[id];
    context->has_begun = true;
    context->window_start_seconds =
        share->begun & context_bit(id) ? share->first_push_seconds[id] : earlier_seconds;
    double window = larger(0, share->now.seconds - context->window_start_seconds);
    for (int i = 0; i < share->now.worker_count; i++) {
        wattif_worker_view *worker = &share->workers[i].view;
        if (worker->owner == id && worker->idle_seconds > window) {
            worker->idle_seconds = window;
        }
    }
}

static void observe_context(wattif_share *share, int id, struct amount pushed,
                            double earlier_seconds)
{
    struct share_context *context = &share->contexts[id];
    wattif_context_view *view = &context->view;
    if (!context->has_begun && (pushed.tasks > 0 || view->done_tasks > 0)) {
        begin(share, id, earlier_seconds);
    }
    view->is_open = context->has_begun && !context->is_stopped;
    view->window_seconds =
        context->has_begun ? larger(0, share->now.seconds - context->window_start_seconds) : 0;
    view->ready_tasks = larger(0, (double)pushed.tasks - view->done_tasks);
    view->ready_work = view->ready_tasks > 0 ? larger(0, pushed.work - view->done_work) : 0;
}

void share_observe(wattif_share *share)
{
    double earlier_seconds = share->now.seconds;
    share->now.seconds = larger(share_seconds(share), earlier_seconds);
    for (int i = 0; i < share->now.worker_count; i++) {
        // Desks are in other cores' caches, and too far apart for the processor to guess.
        int ahead = (i + FETCH_AHEAD) % WATTIF_MOST_WORKERS;
        __builtin_prefetch(&share->desks[ahead]);
        __builtin_prefetch(&share->desks[ahead].done[share->workers[ahead].seen_context]);
        observe_worker(share, i);
    }
    // Pushes are read last, so that each task seen to be complete is among them.
    struct amount pushed[WATTIF_MOST_CONTEXTS] = {0};
    int count = share->now.context_count;
    for (uint32_t used = share->used_inboxes; used; used &= used - 1) {
        const struct inbox *inbox = &share->inboxes[__builtin_ctz(used)];
        for (int i = 0; i < count; i++) {
            pushed[i].tasks += inbox->pushed[i].tasks;
            pushed[i].work += inbox->pushed[i].work;
        }
    }
    for (int i = 0; i < count; i++) {
        if (share_has_context(share, i)) {
            observe_context(share, i, pushed[i], earlier_seconds);
        }
    }
}

void share_update_speeds(wattif_share *share)
{
    double seconds = share->now.seconds - share->decided_seconds;
    if (seconds <= 0) {
        return;
    }
    share->decided_seconds = share->now.seconds;
    for (int i = 0; i < share->now.context_count; i++) {
        struct share_context *context = &share->contexts[i];
        if (context->has_begun) {
            context->interval.seconds = seconds;
            speeds_observe(&context->history, &context->interval);
            speeds_show(&context->history, &context->view);
        }
        context->interval = (speed_interval){0};
    }
}

void share_restart_windows(wattif_share *share)
{
    if (!share->moved) {
        return;
    }
    for (int i = 0; i < share->now.worker_count; i++) {
        if (share->moved & context_bit(share->plan.to[i])) {
            share->workers[i].view.window_work = share->workers[i].view.idle_seconds = 0;
        }
    }
    for (; share->moved; share->moved &= share->moved - 1) {
        struct share_context *context = &share->contexts[__builtin_ctzll(share->moved)];
        context->window_start_seconds = share->now.seconds;
        context->view.window_seconds = context->view.window_work = 0;
    }
}
