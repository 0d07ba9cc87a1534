// SPDX-License-Identifier: BSD-3-Clause
// Adding workers, and placing them by hand.
#include "share/hypervisor.h"

static wattif_status lock_worker(wattif_share *share, int worker, wattif_error *err)
{
    return share_has_worker(share, worker) ? share_lock(share, err) : share_no_worker(worker, err);
}

static wattif_status check_room(const wattif_share *share, int id, wattif_worker_kind kind,
                                wattif_error *err)
{
    if (id == WATTIF_PARKED) {
        return WATTIF_OK;
    }
    if (!share_has_context(share, id)) {
        return share_no_context(id, err);
    }
    const struct share_context *context = &share->contexts[id];
    if (!context_can_use(context, kind)) {
        return share_refuse(err, "%s cannot use a %s worker", context->name,
                            kind == WATTIF_WORKER_CPU ? "CPU" : "GPU");
    }
    if (context_size(context) >= context->view.options.max_workers) {
        return share_refuse(err, "%s is at its maximum of %d workers", context->name,
                            context->view.options.max_workers);
    }
    return WATTIF_OK;
}

static int add(wattif_share *share, wattif_worker_kind kind, int context)
{
    if (share->begun & context_bit(context)) {
        share_observe(share);
    }
    int id = share->now.worker_count++;
    struct share_worker *worker = &share->workers[id];
    worker->view =
        (wattif_worker_view){.size = sizeof worker->view, .kind = kind, .owner = WATTIF_PARKED};
    share->worker_views[id] = &worker->view;
    share_seat(share, id, context, "from the start");
    worker->seen_seconds = worker->arrived_seconds = share_seconds(share);
    share_restart_windows(share);
    share->worker_count = id + 1;
    return id;
}

wattif_status wattif_share_add_worker(wattif_share *share, wattif_worker_kind kind, int context,
                                      int *worker, wattif_error *err)
{
    if ((unsigned)kind >= WATTIF_WORKER_KINDS) {
        return share_refuse(err, "there is no kind of worker %d", (int)kind);
    }
    wattif_status status = share_lock(share, err);
    if (status != WATTIF_OK) {
        return status;
    }
    status = share->now.worker_count < WATTIF_MOST_WORKERS
                 ? check_room(share, context, kind, err)
                 : share_refuse(err, "there can be at most %d workers", WATTIF_MOST_WORKERS);
    if (status == WATTIF_OK) {
        *worker = add(share, kind, context);
    }
    return share_unlock(share, status);
}

wattif_status wattif_share_set_priority(wattif_share *share, int context, int worker, int priority,
                                        wattif_error *err)
{
    wattif_status status = share_has_worker(share, worker) ? share_lock_context(share, context, err)
                                                           : share_no_worker(worker, err);
    if (status != WATTIF_OK) {
        return status;
    }
    share->priorities[context][worker] = priority;
    if (share->workers[worker].view.owner == context) {
        share->workers[worker].view.priority = priority;
    }
    return share_unlock(share, WATTIF_OK);
}

wattif_status wattif_share_fix(wattif_share *share, int worker, bool is_fixed, wattif_error *err)
{
    wattif_status status = lock_worker(share, worker, err);
    if (status != WATTIF_OK) {
        return status;
    }
    share->workers[worker].view.is_fixed = is_fixed;
    if (is_fixed) {
        share_end_pending(share, worker);
    }
    return share_unlock(share, WATTIF_OK);
}

static wattif_status check_move(const wattif_share *share, int worker, int to, wattif_error *err)
{
    const wattif_worker_view *view = &share->workers[worker].view;
    if (view->is_fixed) {
        return share_refuse(err, "worker %d is fixed", worker);
    }
    if (view->owner != WATTIF_PARKED) {
        const struct share_context *from = &share->contexts[view->owner];
        if (context_size(from) <= from->view.options.min_workers) {
            return share_refuse(err, "%s is at its minimum of %d workers", from->name,
                                from->view.options.min_workers);
        }
    }
    return check_room(share, to, view->kind, err);
}

wattif_status wattif_share_move(wattif_share *share, int worker, int context, wattif_error *err)
{
    static const char reason[] = "moved by the program";
    wattif_status status = lock_worker(share, worker, err);
    if (status != WATTIF_OK) {
        return status;
    }
    if (share->workers[worker].view.owner != context) {
        status = check_move(share, worker, context, err);
        if (status == WATTIF_OK) {
            share_observe(share);
            share_move(share, worker, context, reason);
            share_log(share, 1, 0, reason);
            share_restart_windows(share);
        }
    }
    return share_unlock(share, status);
}
