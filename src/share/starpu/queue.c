// SPDX-License-Identifier: BSD-3-Clause
// One heap for each set of kinds, so that a worker does not wade through tasks that it cannot run.
#include "queue.h"

void queue_init(struct queue *queue)
{
    *queue = (struct queue){.lock = PTHREAD_MUTEX_INITIALIZER};
    starpu_task_list_init(&queue->picky);
}

void queue_destroy(struct queue *queue)
{
    pthread_mutex_destroy(&queue->lock);
}

static bool goes_before(const struct starpu_task *a, const struct starpu_task *b)
{
    return a->priority != b->priority ? a->priority > b->priority
                                      : (uintptr_t)a->sched_data < (uintptr_t)b->sched_data;
}

// A skew heap (Sleator and Tarjan, 1986), in which `prev` and `next` are the children.
static struct starpu_task *merge(struct starpu_task *a, struct starpu_task *b)
{
    struct starpu_task *root = NULL;
    struct starpu_task **link = &root;
    while (a && b) {
        struct starpu_task *first = goes_before(a, b) ? a : b;
        b = first == a ? b : a;
        a = first->next;
        first->next = first->prev;
        *link = first;
        link = &first->prev;
    }
    *link = a ? a : b;
    return root;
}

static enum lane lane_of(struct starpu_task *task)
{
    bool are_cpus_alike = !(task->cl && task->cl->can_execute) && task->workerids_len == 0;
    bool can[WATTIF_WORKER_KINDS] = {false};
    bool cannot[WATTIF_WORKER_KINDS] = {false};
    int count = (int)starpu_worker_get_count();
    for (int worker = 0; worker < count; worker++) {
        wattif_worker_kind kind = kind_of(worker);
        if (!(kind == WATTIF_WORKER_CPU && are_cpus_alike && (can[kind] || cannot[kind]))) {
            (can_run(worker, task) ? can : cannot)[kind] = true;
        }
    }
    if ((can[LANE_CPU] && cannot[LANE_CPU]) || (can[LANE_GPU] && cannot[LANE_GPU])) {
        return LANE_SOME;
    }
    return cannot[LANE_CPU] ? LANE_GPU : cannot[LANE_GPU] ? LANE_CPU : LANE_ALL;
}

static void insert_picky(struct starpu_task_list *list, struct starpu_task *task)
{
    struct starpu_task *before = starpu_task_list_back(list);
    while (before && goes_before(task, before)) {
        before = before->prev;
    }
    if (!before) {
        starpu_task_list_push_front(list, task);
    } else if (!before->next) {
        starpu_task_list_push_back(list, task);
    } else {
        task->prev = before;
        task->next = before->next;
        before->next->prev = task;
        before->next = task;
    }
}

void queue_push(struct queue *queue, struct starpu_task *task)
{
    enum lane lane = lane_of(task);
    task->prev = task->next = NULL;
    pthread_mutex_lock(&queue->lock);
    task->sched_data = (void *)++queue->arrivals; // NOLINT(performance-no-int-to-ptr)
    if (lane == LANE_SOME) {
        insert_picky(&queue->picky, task);
    } else {
        queue->heaps[lane] = merge(queue->heaps[lane], task);
    }
    queue->restricted_tasks += lane != LANE_ALL;
    queue->tasks++;
    pthread_mutex_unlock(&queue->lock);
}

struct starpu_task *queue_take(struct queue *queue, int worker,
                               bool (*is_wanted)(struct starpu_task *task))
{
    if ((is_wanted ? queue->restricted_tasks : queue->tasks) == 0) {
        return NULL;
    }
    pthread_mutex_lock(&queue->lock);
    enum lane lane = LANE_SOME;
    struct starpu_task *task = starpu_task_list_front(&queue->picky);
    while (task && !(can_run(worker, task) && (!is_wanted || is_wanted(task)))) {
        task = task->next;
    }
    const enum lane others[] = {(enum lane)kind_of(worker), LANE_ALL};
    for (int i = 0; i < (is_wanted ? 1 : 2); i++) {
        struct starpu_task *top = queue->heaps[others[i]];
        if (top && (!task || goes_before(top, task)) && (!is_wanted || is_wanted(top))) {
            task = top;
            lane = others[i];
        }
    }
    if (task) {
        if (lane == LANE_SOME) {
            starpu_task_list_erase(&queue->picky, task);
        } else {
            queue->heaps[lane] = merge(task->prev, task->next);
        }
        task->prev = task->next = NULL;
        queue->restricted_tasks -= lane != LANE_ALL;
        queue->tasks--;
    }
    pthread_mutex_unlock(&queue->lock);
    return task;
}
