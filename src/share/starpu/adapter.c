// SPDX-License-Identifier: BSD-3-Clause
// The hypervisor as a scheduling policy of StarPU's. Adding workers to StarPU's contexts and
// removing them can lose tasks, so every context has all the workers for good, and a worker takes
// tasks only from the queue of its owner.
#include <limits.h>
#include <math.h>
#include <stdio.h>

#include <wattif/starpu.h>

#include "queue.h"

enum { NO_CONTEXT = WATTIF_PARKED - 1 };

// A move wakes a parked worker at once. This bounds its answer to StarPU's own calls, such as for
// a task that is tied to it.
static const double LONGEST_SLEEP_SECONDS = 0.02;

// Only its worker's thread touches it.
struct desk {
    _Alignas(64) int running_tasks;
    int context; // of the task that a CPU runs
    double work;
};

// StarPU is one to a process, and its hooks carry no pointer.
static struct {
    wattif_share *share;
    int worker_count;
    int context_count;
    _Atomic int contexts[STARPU_NMAX_SCHED_CTXS]; // by StarPU's number
    struct queue queues[WATTIF_MOST_CONTEXTS];
    struct desk desks[STARPU_NMAXWORKERS];
} adapter;

static double work_of(const struct starpu_task *task)
{
    return task->flops > 0 && isfinite(task->flops) ? task->flops : 1;
}

static int push_task(struct starpu_task *task)
{
    int context = adapter.contexts[task->sched_ctx];
    wattif_share_pushed(adapter.share, context, work_of(task), NULL);
    starpu_push_task_end(task);
    queue_push(&adapter.queues[context], task);
    return 0;
}

// Whether none of its context's workers can run it.
static bool is_stranded(struct starpu_task *task)
{
    int context = adapter.contexts[task->sched_ctx];
    for (int worker = 0; worker < adapter.worker_count; worker++) {
        if (wattif_share_owner(adapter.share, worker) == context && can_run(worker, task)) {
            return false;
        }
    }
    return true;
}

static struct starpu_task *find_task(int worker, int owner)
{
    struct starpu_task *task = NULL;
    if (owner != WATTIF_PARKED && (task = queue_take(&adapter.queues[owner], worker, NULL))) {
        wattif_share_acknowledge(adapter.share, worker, NULL);
    }
    for (int id = 0; !task && id < STARPU_NMAX_SCHED_CTXS; id++) {
        int context = adapter.contexts[id];
        if (context != NO_CONTEXT && context != owner) {
            task = queue_take(&adapter.queues[context], worker, is_stranded);
        }
    }
    return task;
}

static void complete(int worker, int context, double work)
{
    adapter.desks[worker].running_tasks--;
    wattif_share_completed(adapter.share, worker, context, work, NULL);
}

// StarPU asks each context in turn, and a worker should sleep only once in a round.
static bool is_first(unsigned sched_ctx)
{
    for (unsigned id = 0; id < sched_ctx; id++) {
        if (adapter.contexts[id] != NO_CONTEXT) {
            return false;
        }
    }
    return true;
}

// StarPU asks a worker's contexts in an order of its own, so it does not matter which one asks.
static struct starpu_task *pop_task(unsigned sched_ctx)
{
    int worker = starpu_worker_get_id();
    struct desk *desk = &adapter.desks[worker];
    bool is_cpu = kind_of(worker) == WATTIF_WORKER_CPU;
    // By now the last task's successors are pushed, so that a chain of tasks never looks finished.
    if (is_cpu && desk->running_tasks > 0) {
        complete(worker, desk->context, desk->work);
    }
    int owner = wattif_share_owner(adapter.share, worker);
    struct starpu_task *task = find_task(worker, owner);
    if (task) {
        unsigned implementation = 0;
        starpu_worker_can_execute_task_first_impl(worker, task, &implementation);
        starpu_task_set_implementation(task, implementation);
        desk->running_tasks++;
        desk->context = adapter.contexts[task->sched_ctx];
        desk->work = work_of(task);
    }
    wattif_share_idle(adapter.share, worker, desk->running_tasks == 0, NULL);
    // A GPU's thread must stay awake, since it also serves the transfers from its memory.
    if (!task && owner == WATTIF_PARKED && is_cpu && is_first(sched_ctx)) {
        starpu_worker_relax_on();
        wattif_share_wait(adapter.share, worker, LONGEST_SLEEP_SECONDS);
        starpu_worker_relax_off();
    }
    return task;
}

// A GPU asks for its next task while the last still runs, so only this tells of its end.
static void post_exec_hook(struct starpu_task *task, unsigned sched_ctx)
{
    int worker = starpu_worker_get_id();
    if (worker >= 0 && kind_of(worker) == WATTIF_WORKER_GPU && task->sched_ctx == sched_ctx &&
        !task->execute_on_a_specific_worker) {
        complete(worker, adapter.contexts[sched_ctx], work_of(task));
    }
}

static void allow_all_priorities(unsigned sched_ctx)
{
    starpu_sched_ctx_set_min_priority(sched_ctx, INT_MIN);
    starpu_sched_ctx_set_max_priority(sched_ctx, INT_MAX);
}

static void forget_context(unsigned sched_ctx)
{
    (void)sched_ctx;
}

static void keep_workers(unsigned sched_ctx, int *workers, unsigned count)
{
    (void)sched_ctx;
    (void)workers;
    (void)count;
}

static struct starpu_sched_policy policy = {
    .init_sched = allow_all_priorities,
    .deinit_sched = forget_context,
    .push_task = push_task,
    .pop_task = pop_task,
    .post_exec_hook = post_exec_hook,
    .add_workers = keep_workers,
    .remove_workers = keep_workers,
    .policy_name = "wattif",
    .policy_description = "one queue for each context, served by the workers that it owns",
    .worker_type = STARPU_WORKER_LIST,
};

static wattif_status refuse(wattif_error *err, wattif_status status, const char *text)
{
    if (err) {
        snprintf(err->text, sizeof err->text, "%s", text);
    }
    return status;
}

wattif_status wattif_starpu_start(const wattif_share_options *options, wattif_error *err)
{
#ifndef STARPU_NON_BLOCKING_DRIVERS
    return refuse(err, WATTIF_EUNAVAILABLE,
                  "this StarPU's workers would sleep through a move; build it without "
                  "--enable-blocking-drivers");
#endif
    if (!starpu_is_initialized()) {
        return refuse(err, WATTIF_EINPUT, "StarPU is not running; call starpu_init first");
    }
    if (adapter.share) {
        return refuse(err, WATTIF_EINPUT,
                      "StarPU's workers are shared already; call wattif_starpu_stop first");
    }
    wattif_share *share = NULL;
    wattif_status status = wattif_share_create(options, &share, err);
    int count = (int)starpu_worker_get_count();
    for (int id = 0; status == WATTIF_OK && id < count; id++) {
        int worker = 0;
        status = wattif_share_add_worker(share, kind_of(id), WATTIF_PARKED, &worker, err);
        adapter.desks[id] = (struct desk){0};
    }
    if (status != WATTIF_OK) {
        wattif_share_destroy(share);
        return status;
    }
    for (int id = 0; id < STARPU_NMAX_SCHED_CTXS; id++) {
        adapter.contexts[id] = NO_CONTEXT;
    }
    for (int context = 0; context < WATTIF_MOST_CONTEXTS; context++) {
        queue_init(&adapter.queues[context]);
    }
    adapter.worker_count = count;
    adapter.share = share;
    return WATTIF_OK;
}

void wattif_starpu_stop(void)
{
    if (!adapter.share) {
        return;
    }
    // A task of one context may submit to another.
    starpu_task_wait_for_all();
    for (unsigned id = 0; id < STARPU_NMAX_SCHED_CTXS; id++) {
        wattif_starpu_remove_context(id, NULL);
    }
    for (int context = 0; context < WATTIF_MOST_CONTEXTS; context++) {
        queue_destroy(&adapter.queues[context]);
    }
    wattif_share_destroy(adapter.share);
    adapter.share = NULL;
}

wattif_status wattif_starpu_add_context(const wattif_context_options *options, unsigned *sched_ctx,
                                        wattif_error *err)
{
    if (!adapter.share) {
        return refuse(err, WATTIF_EINPUT, "no workers are shared; call wattif_starpu_start first");
    }
    if (!sched_ctx) {
        return refuse(err, WATTIF_EINPUT, "sched_ctx is NULL; it receives the new context");
    }
    // StarPU's global context is one of them.
    if (adapter.context_count == STARPU_NMAX_SCHED_CTXS - 1) {
        return refuse(err, WATTIF_EINPUT,
                      "this StarPU has room for no more contexts; build it with a greater "
                      "--enable-max-sched-ctxs");
    }
    int context = 0;
    wattif_status status = wattif_share_add_context(adapter.share, options, &context, err);
    if (status != WATTIF_OK) {
        return status;
    }
    int workers[STARPU_NMAXWORKERS];
    for (int id = 0; id < adapter.worker_count; id++) {
        workers[id] = id;
    }
    *sched_ctx = starpu_sched_ctx_create(workers, adapter.worker_count, "wattif",
                                         STARPU_SCHED_CTX_POLICY_STRUCT, &policy, 0);
    adapter.contexts[*sched_ctx] = context;
    adapter.context_count++;
    return WATTIF_OK;
}

wattif_status wattif_starpu_remove_context(unsigned sched_ctx, wattif_error *err)
{
    int context = wattif_starpu_context(sched_ctx);
    if (context == NO_CONTEXT) {
        return refuse(err, WATTIF_EINPUT, "that context is not one of wattif_starpu_add_context's");
    }
    starpu_task_wait_for_all_in_ctx(sched_ctx);
    starpu_sched_ctx_delete(sched_ctx);
    adapter.contexts[sched_ctx] = NO_CONTEXT;
    adapter.context_count--;
    // The caller may have removed it from the hypervisor already.
    wattif_share_remove_context(adapter.share, context, NULL);
    return WATTIF_OK;
}

wattif_share *wattif_starpu_share(void)
{
    return adapter.share;
}

int wattif_starpu_context(unsigned sched_ctx)
{
    bool is_known = adapter.share && sched_ctx < STARPU_NMAX_SCHED_CTXS;
    return is_known ? adapter.contexts[sched_ctx] : NO_CONTEXT;
}
