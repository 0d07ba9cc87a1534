// SPDX-License-Identifier: BSD-3-Clause
// Plays a scenario task by task, as a runtime that reports to the hypervisor on a virtual clock.
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/random.h"
#include "share/simulator/scenario.h"

enum { KINDS = WATTIF_WORKER_KINDS };
enum { STALLED_DECISIONS = 1000 }; // with work ready and none running: the policy has given up

typedef struct {
    double end_progress;
    double work;
    int worker;
} running_task;

// One context's busy workers of one kind. They all go at one speed, so one number tells the
// progress of each, and a change of speed touches no task.
typedef struct {
    running_task *heap; // the first to end on top
    int count;
    double progress, speed, updated_seconds;
} worker_pool;

typedef struct {
    int id; // the hypervisor's
    int phase, started, running;
    bool is_present;
    worker_pool pools[KINDS];
} context_state;

typedef struct {
    const share_scenario *scenario;
    wattif_share *share; // NULL for the static split
    uint64_t seed;
    double seconds;
    int worker_count, owned, running, finished;
    double owned_since_seconds;
    int owners[WATTIF_MOST_WORKERS];
    bool is_busy[WATTIF_MOST_WORKERS];
    int context_of[WATTIF_MOST_CONTEXTS]; // by the hypervisor's number
    context_state contexts[WATTIF_MOST_CONTEXTS];
    double pool_end_seconds[WATTIF_MOST_CONTEXTS * KINDS];
    scenario_outcome outcome;
    wattif_status status; // the first failure
    wattif_error *err;
    running_task heaps[];
} simulation;

static void note(simulation *sim, wattif_status status)
{
    sim->status = sim->status == WATTIF_OK ? status : sim->status;
}

static int kind_of(const simulation *sim, int worker)
{
    return worker < sim->scenario->workers[WATTIF_WORKER_CPU] ? WATTIF_WORKER_CPU
                                                              : WATTIF_WORKER_GPU;
}

static const scenario_phase *phase_of(const simulation *sim, int c)
{
    return &sim->scenario->contexts[c].phases[sim->contexts[c].phase];
}

// Tasks deviate in opposite pairs, so the phase's work is exact.
static double task_work(const simulation *sim, int c, int task)
{
    const scenario_phase *phase = phase_of(sim, c);
    uint64_t stream = (uint64_t)(c * SCENARIO_MOST_PHASES + sim->contexts[c].phase) << 32;
    struct random random = random_stream(sim->seed, stream + (uint64_t)task / 2);
    double deviation = (task | 1) < phase->tasks ? random_below(&random, 1 << 30) * 0x1p-30 : 0;
    return phase->work / phase->tasks * (1 + phase->spread * (task % 2 ? deviation : -deviation));
}

static void heap_push(worker_pool *pool, running_task task)
{
    int at = pool->count++;
    for (; at > 0 && pool->heap[(at - 1) / 2].end_progress > task.end_progress; at = (at - 1) / 2) {
        pool->heap[at] = pool->heap[(at - 1) / 2];
    }
    pool->heap[at] = task;
}

static running_task heap_pop(worker_pool *pool)
{
    running_task *heap = pool->heap;
    running_task top = heap[0];
    running_task last = heap[--pool->count];
    int at = 0;
    for (int child = 1; child < pool->count; at = child, child = 2 * at + 1) {
        child += child + 1 < pool->count && heap[child + 1].end_progress < heap[child].end_progress;
        if (heap[child].end_progress >= last.end_progress) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = last;
    return top;
}

static worker_pool *pool_now(simulation *sim, int c, int kind)
{
    worker_pool *pool = &sim->contexts[c].pools[kind];
    pool->progress += pool->speed * (sim->seconds - pool->updated_seconds);
    pool->updated_seconds = sim->seconds;
    return pool;
}

static void retime_pool(simulation *sim, int c, int kind)
{
    worker_pool *pool = &sim->contexts[c].pools[kind];
    double *end_seconds = &sim->pool_end_seconds[c * KINDS + kind];
    if (pool->count == 0) {
        pool->speed = pool->progress = 0;
        *end_seconds = INFINITY;
        return;
    }
    pool->speed = phase_rate(phase_of(sim, c), kind, pool->count) / pool->count;
    double work = pool->heap[0].end_progress - pool->progress;
    *end_seconds = sim->seconds + (work > 0 ? work / pool->speed : 0);
}

static bool has_task_for(const simulation *sim, int c, int kind)
{
    if (c == WATTIF_PARKED || !sim->contexts[c].is_present) {
        return false;
    }
    int most = sim->scenario->contexts[c].max_workers;
    return sim->contexts[c].started < phase_of(sim, c)->tasks &&
           phase_of(sim, c)->speeds[kind] > 0 && (most == 0 || sim->contexts[c].running < most);
}

static void seek_task(simulation *sim, int worker)
{
    int c = sim->owners[worker];
    int kind = kind_of(sim, worker);
    sim->is_busy[worker] = has_task_for(sim, c, kind);
    if (sim->is_busy[worker]) {
        double work = task_work(sim, c, sim->contexts[c].started++);
        worker_pool *pool = pool_now(sim, c, kind);
        heap_push(pool, (running_task){pool->progress + work, work, worker});
        retime_pool(sim, c, kind);
        sim->contexts[c].running++;
        sim->running++;
    }
    if (sim->share) {
        note(sim, wattif_share_idle(sim->share, worker, !sim->is_busy[worker], sim->err));
    }
}

static void wake_workers(simulation *sim)
{
    for (int w = sim->worker_count; w-- > 0;) { // GPUs first
        if (!sim->is_busy[w]) {
            seek_task(sim, w);
        }
    }
}

static void set_owner(simulation *sim, int worker, int c)
{
    sim->outcome.worker_seconds += sim->owned * (sim->seconds - sim->owned_since_seconds);
    sim->owned_since_seconds = sim->seconds;
    sim->owned += (c != WATTIF_PARKED) - (sim->owners[worker] != WATTIF_PARKED);
    sim->owners[worker] = c;
}

static void follow_move(void *user, int worker, int from, int to)
{
    (void)from;
    simulation *sim = user;
    set_owner(sim, worker, to == WATTIF_PARKED ? to : sim->context_of[to]);
    sim->outcome.moves += sim->finished < sim->scenario->context_count;
}

static double virtual_seconds(void *user)
{
    return ((const simulation *)user)->seconds;
}

static void begin_phase(simulation *sim, int c)
{
    context_state *state = &sim->contexts[c];
    state->started = 0;
    if (state->phase < sim->scenario->contexts[c].phase_count) {
        for (int task = 0; sim->share && task < phase_of(sim, c)->tasks; task++) {
            note(sim,
                 wattif_share_pushed(sim->share, state->id, task_work(sim, c, task), sim->err));
        }
        return;
    }
    state->is_present = false;
    sim->outcome.end_seconds[c] = sim->seconds;
    sim->finished++;
    if (sim->share) {
        note(sim, wattif_share_remove_context(sim->share, state->id, sim->err));
    }
}

static void complete_task(simulation *sim, int c, int kind)
{
    context_state *state = &sim->contexts[c];
    running_task task = heap_pop(pool_now(sim, c, kind));
    retime_pool(sim, c, kind);
    sim->is_busy[task.worker] = false;
    sim->running--;
    if (sim->share) {
        note(sim, wattif_share_completed(sim->share, task.worker, state->id, task.work, sim->err));
    }
    bool ends_phase = --state->running == 0 && state->started == phase_of(sim, c)->tasks;
    if (ends_phase) {
        state->phase++;
        begin_phase(sim, c);
    }
    if (ends_phase || sim->owners[task.worker] != c) {
        wake_workers(sim);
    } else {
        seek_task(sim, task.worker);
    }
}

static void arrive(simulation *sim, int c)
{
    const scenario_context *context = &sim->scenario->contexts[c];
    wattif_context_options options = {
        .size = sizeof options,
        .name = context->name,
        .total_work = context->declares_total ? context_work(context) : 0,
        .min_workers = context->min_workers,
        .max_workers = context->max_workers,
        .granularity = context->granularity,
    };
    for (int kind = 0; kind < KINDS; kind++) {
        options.kinds |= context->phases[0].speeds[kind] > 0 ? 1U << kind : 0;
    }
    if (sim->share) {
        note(sim, wattif_share_add_context(sim->share, &options, &sim->contexts[c].id, sim->err));
        sim->context_of[sim->contexts[c].id] = c;
    }
    sim->contexts[c].is_present = true;
    if (sim->status == WATTIF_OK) {
        begin_phase(sim, c);
    }
}

// Admits the contexts that are due, and gives the time of the next.
static double admit(simulation *sim)
{
    double next_seconds = INFINITY;
    for (int c = 0; c < sim->scenario->context_count; c++) {
        double seconds = sim->scenario->contexts[c].arrival_seconds;
        if (seconds == sim->seconds) {
            arrive(sim, c);
        } else if (seconds > sim->seconds) {
            next_seconds = fmin(next_seconds, seconds);
        }
    }
    return next_seconds;
}

// A policy starts from an even split between the contexts that are there.
static void add_workers(simulation *sim)
{
    const share_scenario *scenario = sim->scenario;
    double weights[WATTIF_MOST_CONTEXTS] = {0};
    int owners[WATTIF_MOST_WORKERS];
    for (int c = 0; c < scenario->context_count; c++) {
        weights[c] =
            sim->share ? sim->contexts[c].is_present : context_work(&scenario->contexts[c]);
    }
    scenario_split(scenario, weights, owners);
    for (int w = 0; w < sim->worker_count && sim->status == WATTIF_OK; w++) {
        sim->owners[w] = WATTIF_PARKED;
        set_owner(sim, w, owners[w]);
        if (sim->share) {
            int id = owners[w] == WATTIF_PARKED ? WATTIF_PARKED : sim->contexts[owners[w]].id;
            note(sim, wattif_share_add_worker(sim->share, (wattif_worker_kind)kind_of(sim, w), id,
                                              &id, sim->err));
        }
    }
}

static int first_pool_to_end(const simulation *sim)
{
    int first = 0;
    for (int i = 1; i < sim->scenario->context_count * KINDS; i++) {
        first = sim->pool_end_seconds[i] < sim->pool_end_seconds[first] ? i : first;
    }
    return first;
}

static void play(simulation *sim)
{
    const share_scenario *scenario = sim->scenario;
    double arrival_seconds = admit(sim);
    add_workers(sim);
    wake_workers(sim);
    int decisions = 0;
    int stalled = 0;
    while (sim->status == WATTIF_OK && sim->finished < scenario->context_count) {
        int pool = first_pool_to_end(sim);
        double end_seconds = sim->pool_end_seconds[pool];
        double decision_seconds =
            sim->share ? (decisions + 1) * scenario->period_seconds : INFINITY;
        if (sim->running == 0 && isinf(arrival_seconds) &&
            (!sim->share || ++stalled > STALLED_DECISIONS)) {
            return;
        }
        if (end_seconds <= arrival_seconds && end_seconds <= decision_seconds) {
            sim->seconds = end_seconds;
            stalled = 0;
            complete_task(sim, pool / KINDS, pool % KINDS);
        } else if (arrival_seconds <= decision_seconds) {
            sim->seconds = arrival_seconds;
            arrival_seconds = admit(sim);
            wake_workers(sim);
        } else if (++decisions > SCENARIO_MOST_DECISIONS) {
            sim->status = error_set(sim->err, WATTIF_EINPUT,
                                    "the run takes over %d decisions; give a longer period",
                                    SCENARIO_MOST_DECISIONS);
        } else {
            sim->seconds = decision_seconds;
            if (wattif_share_decide(sim->share) > 0) {
                wake_workers(sim);
            }
        }
    }
    sim->outcome.makespan_seconds = sim->seconds;
    set_owner(sim, 0, sim->owners[0]); // counts the last worker-seconds
}

wattif_status scenario_run(const share_scenario *scenario, const char *policy, uint64_t seed,
                           scenario_outcome *out, wattif_error *err)
{
    int workers = scenario->workers[WATTIF_WORKER_CPU] + scenario->workers[WATTIF_WORKER_GPU];
    size_t slots = (size_t)workers * (size_t)scenario->context_count;
    simulation *sim = calloc(1, sizeof *sim + slots * sizeof *sim->heaps);
    if (!sim) {
        return error_no_memory(err);
    }
    sim->scenario = scenario;
    sim->seed = seed;
    sim->err = err;
    sim->worker_count = workers;
    sim->outcome.makespan_seconds = INFINITY;
    running_task *heap = sim->heaps;
    for (int c = 0; c < scenario->context_count; c++) {
        sim->outcome.end_seconds[c] = INFINITY;
        for (int kind = 0; kind < KINDS; heap += scenario->workers[kind++]) {
            sim->contexts[c].pools[kind].heap = heap;
            sim->pool_end_seconds[c * KINDS + kind] = INFINITY;
        }
    }
    wattif_share_options options = {
        .size = sizeof options,
        .policy = policy,
        .period_seconds = scenario->period_seconds,
        .move = follow_move,
        .clock_seconds = virtual_seconds,
        .user = sim,
    };
    sim->status = policy ? wattif_share_create(&options, &sim->share, err) : WATTIF_OK;
    if (sim->status == WATTIF_OK) {
        play(sim);
    }
    wattif_status status = sim->status;
    if (status == WATTIF_OK) {
        *out = sim->outcome;
        out->worker_seconds = isinf(out->makespan_seconds) ? INFINITY : out->worker_seconds;
    }
    wattif_share_destroy(sim->share);
    free(sim);
    return status;
}
