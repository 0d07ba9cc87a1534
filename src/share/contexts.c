// SPDX-License-Identifier: BSD-3-Clause
// Adding, changing and removing contexts.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"
#include "share/hypervisor.h"

enum { ALL_KINDS = (1 << WATTIF_WORKER_KINDS) - 1 };

static wattif_status read_options(const wattif_context_options *given,
                                  wattif_context_options *options, wattif_error *err)
{
    wattif_status status = share_copy_options(options, sizeof *options, given, err);
    if (status != WATTIF_OK) {
        return status;
    }
    const struct {
        const char *name;
        double value;
    } numbers[] = {
        {"total_work", options->total_work},
        {"min_workers", options->min_workers},
        {"max_workers", options->max_workers},
        {"granularity", options->granularity},
        {"sample_work", options->sample_work},
        {"worker_sample_work", options->worker_sample_work},
        {"max_idle_seconds", options->max_idle_seconds},
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (!isfinite(numbers[i].value) || numbers[i].value < 0) {
            return share_refuse(err, "%s must be a number from 0, not %g", numbers[i].name,
                                numbers[i].value);
        }
    }
    if (options->kinds > ALL_KINDS) {
        return share_refuse(err, "kinds is %#x, which names an unknown kind of worker",
                            options->kinds);
    }
    if (options->max_workers == 0 || options->max_workers > WATTIF_MOST_WORKERS) {
        options->max_workers = WATTIF_MOST_WORKERS;
    }
    if (options->min_workers > options->max_workers) {
        return share_refuse(err, "min_workers is %d, above the maximum of %d", options->min_workers,
                            options->max_workers);
    }
    if (options->granularity > options->max_workers) {
        return share_refuse(err, "granularity is %d, above the maximum of %d workers",
                            options->granularity, options->max_workers);
    }
    options->granularity = options->granularity ? options->granularity : 1;
    options->kinds = options->kinds ? options->kinds : ALL_KINDS;
    return WATTIF_OK;
}

static void set_options(wattif_share *share, int id, wattif_context_options options)
{
    struct share_context *context = &share->contexts[id];
    if (options.name && *options.name) {
        struct label name = label_format("%s", options.name);
        size_t length = strnlen(name.text, sizeof context->name - 1);
        while (length > 0 && (name.text[length] & 0xc0) == 0x80) {
            length--; // not within a letter of UTF-8
        }
        (void)snprintf(context->name, sizeof context->name, "%.*s", (int)length, name.text);
    } else if (!*context->name) {
        (void)snprintf(context->name, sizeof context->name, "context %d", id);
    }
    options.name = context->name;
    if (options.max_idle_seconds == 0) {
        options.max_idle_seconds = share->options.period_seconds;
    }
    context->view.options = options;
}

static void reset(wattif_share *share, int id)
{
    struct share_context *context = &share->contexts[id];
    *context = (struct share_context){.heir = WATTIF_PARKED};
    context->view = (wattif_context_view){.size = sizeof context->view, .speeds = {NAN, NAN}};
    share->context_views[id] = &context->view;
    set_options(share, id, (wattif_context_options){.size = sizeof context->view.options});
    share->begun &= ~context_bit(id);
    memset(share->priorities[id], 0, (size_t)share->now.worker_count * sizeof(int));
    for (int i = 0; i < SHARE_INBOXES; i++) {
        share->inboxes[i].pushed[id].work = 0;
        share->inboxes[i].pushed[id].tasks = 0;
    }
}

wattif_status wattif_share_add_context(wattif_share *share, const wattif_context_options *options,
                                       int *context, wattif_error *err)
{
    wattif_context_options checked;
    wattif_status status = read_options(options, &checked, err);
    status = status == WATTIF_OK ? share_lock(share, err) : status;
    if (status != WATTIF_OK) {
        return status;
    }
    if (share->live == ~(context_set)0) {
        return share_unlock(share, share_refuse(err, "there are %d contexts already: remove one",
                                                WATTIF_MOST_CONTEXTS));
    }
    // Going round keeps a late report for a removed context from counting for a new one.
    int id = share->last_context;
    do {
        id = (id + 1) % WATTIF_MOST_CONTEXTS;
    } while (share_has_context(share, id));
    share->last_context = id;
    if (id < share->now.context_count) {
        share_observe(share);
    } else {
        share->now.context_count++;
    }
    reset(share, id);
    set_options(share, id, checked);
    share->live |= context_bit(id);
    *context = id;
    return share_unlock(share, WATTIF_OK);
}

static wattif_status check_members(const wattif_share *share, int context,
                                   const wattif_context_options *options, wattif_error *err)
{
    int fixed = 0;
    for (int i = 0; i < share->now.worker_count; i++) {
        const wattif_worker_view *worker = &share->workers[i].view;
        if (worker->owner == context && !(options->kinds >> worker->kind & 1)) {
            return share_refuse(err, "kinds leaves out worker %d of %s: move it first", i,
                                share->contexts[context].name);
        }
        fixed += worker->owner == context && worker->is_fixed;
    }
    return fixed <= options->max_workers
               ? WATTIF_OK
               : share_refuse(err, "max_workers is %d, but %s has %d fixed workers",
                              options->max_workers, share->contexts[context].name, fixed);
}

wattif_status wattif_share_configure(wattif_share *share, int context,
                                     const wattif_context_options *options, wattif_error *err)
{
    wattif_context_options checked;
    wattif_status status = read_options(options, &checked, err);
    status = status == WATTIF_OK ? share_lock_context(share, context, err) : status;
    if (status != WATTIF_OK) {
        return status;
    }
    status = check_members(share, context, &checked, err);
    if (status == WATTIF_OK) {
        set_options(share, context, checked);
    }
    return share_unlock(share, status);
}

static void bequeath(wattif_share *share, int context)
{
    int heir = share->contexts[context].heir;
    const struct share_context *to =
        heir != WATTIF_PARKED && share_is_resizable(share, heir) ? &share->contexts[heir] : NULL;
    struct label reason = label_format("%s ended", share->contexts[context].name);
    int moves = 0;
    for (int i = 0; i < share->now.worker_count; i++) {
        struct share_worker *worker = &share->workers[i];
        if (worker->view.owner == context) {
            bool fits = to && context_can_use(to, worker->view.kind) &&
                        context_size(to) < to->view.options.max_workers;
            worker->view.is_fixed = false;
            share_move(share, i, fits ? heir : WATTIF_PARKED, reason.text);
            moves++;
        }
        if (worker->origin == context) {
            share_end_pending(share, i); // there is no way back
        }
    }
    share_log(share, moves, 0, reason.text);
    share_restart_windows(share);
}

wattif_status wattif_share_remove_context(wattif_share *share, int context, wattif_error *err)
{
    wattif_status status = share_lock_context(share, context, err);
    if (status != WATTIF_OK) {
        return status;
    }
    share_observe(share);
    share->live &= ~context_bit(context);
    bequeath(share, context);
    struct share_context *removed = &share->contexts[context];
    removed->view.is_open = removed->has_begun = false;
    removed->view.ready_tasks = removed->view.ready_work = 0;
    removed->view.options.min_workers = 0;
    for (int i = 0; i < share->now.context_count; i++) {
        if (share->contexts[i].heir == context) {
            share->contexts[i].heir = removed->heir == i ? WATTIF_PARKED : removed->heir;
        }
    }
    removed->heir = WATTIF_PARKED;
    return share_unlock(share, WATTIF_OK);
}

wattif_status wattif_share_set_heir(wattif_share *share, int context, int heir, wattif_error *err)
{
    wattif_status status = share_lock_context(share, context, err);
    if (status != WATTIF_OK) {
        return status;
    }
    if (heir == context) {
        status = share_refuse(err, "%s cannot be its own heir", share->contexts[context].name);
    } else if (heir != WATTIF_PARKED && !share_has_context(share, heir)) {
        status = share_no_context(heir, err);
    } else {
        share->contexts[context].heir = heir;
    }
    return share_unlock(share, status);
}

static wattif_status set_stopped(wattif_share *share, int context, bool is_stopped,
                                 wattif_error *err)
{
    wattif_status status = share_lock_context(share, context, err);
    if (status != WATTIF_OK) {
        return status;
    }
    share->contexts[context].is_stopped = is_stopped;
    return share_unlock(share, WATTIF_OK);
}

wattif_status wattif_share_stop(wattif_share *share, int context, wattif_error *err)
{
    return set_stopped(share, context, true, err);
}

wattif_status wattif_share_start(wattif_share *share, int context, wattif_error *err)
{
    return set_stopped(share, context, false, err);
}

wattif_status wattif_share_offer(wattif_share *share, int context, wattif_error *err)
{
    wattif_status status = share_lock_context(share, context, err);
    if (status != WATTIF_OK) {
        return status;
    }
    share->contexts[context].view.offers++;
    return share_unlock(share, WATTIF_OK);
}
