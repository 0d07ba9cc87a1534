// SPDX-License-Identifier: BSD-3-Clause
// The ready tasks of one context: by priority, and then in the order in which they came.
#ifndef WATTIF_SHARE_STARPU_QUEUE_H
#define WATTIF_SHARE_STARPU_QUEUE_H

#include <pthread.h>
#include <starpu.h>
#include <stdint.h>

#include <wattif/share.h>

// Who can run a task: the workers of one kind, all workers, or some other set.
enum lane {
    LANE_CPU = WATTIF_WORKER_CPU,
    LANE_GPU = WATTIF_WORKER_GPU,
    LANE_ALL,
    LANE_SOME,
};

// Tasks are linked through their own fields, so that pushing one cannot fail.
struct queue {
    _Alignas(64) pthread_mutex_t lock;
    struct starpu_task *heaps[LANE_SOME];
    struct starpu_task_list picky; // LANE_SOME, sorted
    uintptr_t arrivals;
    // Workers poll these without the lock.
    _Atomic size_t tasks;
    _Atomic size_t restricted_tasks; // not in LANE_ALL
};

static inline wattif_worker_kind kind_of(int worker)
{
    return starpu_worker_get_type(worker) == STARPU_CPU_WORKER ? WATTIF_WORKER_CPU
                                                               : WATTIF_WORKER_GPU;
}

static inline bool can_run(int worker, struct starpu_task *task)
{
    return starpu_worker_can_execute_task_first_impl(worker, task, NULL);
}

void queue_init(struct queue *queue);
void queue_destroy(struct queue *queue);
void queue_push(struct queue *queue, struct starpu_task *task);

// Takes the first task that the worker can run, or NULL. With `is_wanted`, it takes only one that
// not every worker can run and of which that is true.
struct starpu_task *queue_take(struct queue *queue, int worker,
                               bool (*is_wanted)(struct starpu_task *task));

#endif
