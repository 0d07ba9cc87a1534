// SPDX-License-Identifier: BSD-3-Clause
// Runs a rank of a task graph by TraceR's rules for BigSim: one task at a time, in the order in
// which they become ready.
#include "replay/engine.h"

#include "workload/task_graph.h"

// A task may wait for a message that nobody sends, so a graph is over when nothing is under way:
// running_ranks counts its busy ranks, and also the messages on their way to this process.

// TraceR puts this before a task's first message, and between the two of a broadcast tree.
static const ps_t GAP_PS = 10000;

struct arrival {
    uint32_t message;
    uint32_t iteration;
};

struct task_state {
    ps_t receiving_ps; // what its message adds to its duration
    uint32_t awaited;
    bool has_message;
};

struct task_runner {
    const struct task_graph *graph;
    struct rank_tasks timeline;
    struct task_state *states;
    uint32_t *queue; // a task joins it once in an iteration, so it never wraps
    uint32_t queued;
    uint32_t started;
    uint32_t iteration;
    bool is_busy;                // with the task that started last
    ARRAY(struct arrival) early; // for later iterations
};

// A message on its way out of one rank.
struct sending {
    uint32_t from;
    struct arrival arrival;
    uint64_t bytes;
    ps_t copy_ps;
    ps_t time; // when the last copy left
};

static uint32_t first_rank_of(const struct engine *engine, uint32_t index)
{
    return engine->jobs[engine->ranks[index].job].first_rank;
}

static bool is_eager(const struct engine *engine, uint64_t bytes)
{
    return bytes <= engine->costs.eager_limit_bytes;
}

static ps_t copy_time(const struct engine *engine, uint64_t bytes)
{
    return is_eager(engine, bytes) ? ps_round((double)bytes * engine->costs.copy_ps_per_byte) : 0;
}

// `to` counts within the job.
static void send_copy(struct engine *engine, struct sending *sending, uint32_t to)
{
    struct rank *rank = &engine->ranks[sending->from];
    struct job *job = &engine->jobs[rank->job];
    const struct task_graph *graph = (const struct task_graph *)job->workload;
    uint32_t receiver = job->first_rank + to;
    struct parcel parcel = {
        .bytes = sending->bytes,
        .from = engine->placement.seats[sending->from],
        .to_node = engine->placement.seats[receiver].node,
        .sender = sending->from,
        .serial = rank->serial++,
        .token = {sending->arrival.iteration * graph->message_count + sending->arrival.message,
                  TOKEN_OF_TASK | receiver},
    };
    bool is_foreign = engine_is_foreign(engine, receiver);
    engine->running_ranks += !is_foreign;
    engine->has_passed_work_on |= is_foreign;
    job_count_message(job, sending->from, receiver, sending->bytes);
    sending->time = ps_add(sending->time, sending->copy_ps);
    if (receiver != sending->from) {
        network_send(&engine->network, sending->time, &parcel);
        return;
    }
    calendar_push(engine->calendar, (struct event){.time = sending->time,
                                                   .place = rank->place,
                                                   .key = event_key(EVENT_DELIVERED, receiver),
                                                   .serial = parcel.serial,
                                                   .data = {parcel.token[0], parcel.token[1]}});
}

static void send_down_tree(struct engine *engine, const struct task_graph *graph,
                           struct sending *sending, uint32_t origin)
{
    uint32_t ranks = graph->workload.ranks;
    uint32_t own = sending->from - first_rank_of(engine, sending->from);
    uint32_t child = (own + ranks - origin) % ranks * 2 + 1;
    if (child < ranks) {
        send_copy(engine, sending, (origin + child) % ranks);
    }
    if (child + 1 < ranks) {
        sending->time = ps_add(sending->time, GAP_PS);
        send_copy(engine, sending, (origin + child + 1) % ranks);
    }
}

static void send_to_receivers(struct engine *engine, const struct task_graph *graph,
                              struct sending *sending, const struct task_message *message)
{
    uint32_t workers = graph->workers;
    if (message->node == TO_ALL) {
        send_copy(engine, sending, message->origin);
        send_down_tree(engine, graph, sending, message->origin);
    } else if (message->node >= 0) {
        for (uint32_t worker = 0; worker < workers; worker++) {
            if (message->worker < 0 || worker == (uint32_t)message->worker) {
                send_copy(engine, sending, (uint32_t)message->node * workers + worker);
            }
        }
    } else {
        uint32_t spared = (uint32_t)(TO_ALL_BUT - message->node);
        bool spares_one = spared == message->origin / workers;
        for (uint32_t to = 0; to < graph->workload.ranks; to++) {
            bool is_spared =
                message->worker < 0 || (spares_one && to % workers == (uint32_t)message->worker);
            if (to / workers != spared || !is_spared) {
                send_copy(engine, sending, to);
            }
        }
    }
}

// Messages leave at a task's start. Returns how long that keeps the rank busy.
static ps_t send_messages(struct engine *engine, uint32_t index, const struct task_runner *runner,
                          const struct task *task)
{
    ps_t ready_at = engine_finish(engine, index, engine->now, engine->costs.overhead);
    struct sending sending = {.from = index, .time = ps_add(ready_at, GAP_PS)};
    for (uint32_t i = 0; i < task->message_count; i++) {
        struct task_message message = task_graph_message(runner->graph, task->first_message + i);
        sending.arrival = (struct arrival){task->first_message + i, runner->iteration};
        sending.bytes = message.bytes;
        sending.copy_ps = copy_time(engine, message.bytes);
        send_to_receivers(engine, runner->graph, &sending, &message);
    }
    return task->message_count > 0 ? sending.time - ready_at : 0;
}

static void start_next_task(struct engine *engine, uint32_t index, struct task_runner *runner)
{
    if (runner->is_busy || runner->started == runner->queued) {
        return;
    }
    struct rank *rank = &engine->ranks[index];
    uint32_t number = runner->queue[runner->started++];
    const struct task *task = &runner->timeline.tasks.items[number];
    runner->is_busy = true;
    engine->running_ranks++;
    rank->clock = engine->now;
    for (uint32_t i = number > 0 ? task[-1].prints_end : 0; i < task->prints_end; i++) {
        rank_mark(engine, index, MARKER_PRINT, runner->timeline.prints.items[i]);
    }
    ps_t computing =
        task->is_mpi_call ? 0 : ps_round((double)task->duration / engine_speed(engine, index));
    ps_t messaging = (task->is_mpi_call ? engine->costs.overhead : 0) +
                     runner->states[number].receiving_ps +
                     send_messages(engine, index, runner, task);
    ps_t computing_from = engine_finish(engine, index, engine->now, MIN(messaging, PS_LIMIT));
    rank->clock = engine_finish(engine, index, computing_from, computing);
    rank->compute_ps = ps_add(rank->compute_ps, rank->clock - computing_from);
    rank_wake_at(engine, index, rank->clock);
}

static void release(struct task_runner *runner, uint32_t task)
{
    if (runner->states[task].awaited > 0 && --runner->states[task].awaited == 0) {
        runner->queue[runner->queued++] = task;
    }
}

// A message that starts none of the rank's tasks is dropped.
static void take_message(const struct engine *engine, uint32_t index, struct task_runner *runner,
                         const struct task_message *message)
{
    const struct task_start *start = rank_tasks_find(&runner->timeline, message->key);
    struct task_state *state = start ? &runner->states[start->task] : NULL;
    if (!state || state->has_message) {
        return;
    }
    state->has_message = true;
    if (message->origin != index - first_rank_of(engine, index) &&
        is_eager(engine, message->bytes)) {
        state->receiving_ps = ps_add(copy_time(engine, message->bytes), engine->costs.nic_delay);
    }
    release(runner, (uint32_t)start->task);
}

static void begin_iteration(const struct engine *engine, uint32_t index, struct task_runner *runner)
{
    for (size_t i = 0; i < runner->timeline.tasks.count; i++) {
        runner->states[i] = (struct task_state){.awaited = runner->timeline.tasks.items[i].awaited};
    }
    runner->started = 0;
    runner->queued = runner->timeline.tasks.count > 0;
    runner->queue[0] = 0;
    size_t kept = 0;
    for (size_t i = 0; i < runner->early.count; i++) {
        struct arrival arrival = runner->early.items[i];
        if (arrival.iteration == runner->iteration) {
            struct task_message message = task_graph_message(runner->graph, arrival.message);
            take_message(engine, index, runner, &message);
        } else {
            runner->early.items[kept++] = arrival;
        }
    }
    runner->early.count = kept;
}

static void finish_task(struct engine *engine, uint32_t index, struct task_runner *runner)
{
    uint32_t number = runner->queue[runner->started - 1];
    const struct task *task = &runner->timeline.tasks.items[number];
    runner->is_busy = false;
    if (task->ends_loop && runner->iteration + 1 < runner->graph->iterations) {
        runner->iteration++;
        begin_iteration(engine, index, runner);
        return;
    }
    for (uint32_t i = number > 0 ? task[-1].successors_end : 0; i < task->successors_end; i++) {
        release(runner, runner->timeline.successors.items[i]);
    }
}

// NULL when memory runs out.
static struct task_runner *runner_of(struct engine *engine, uint32_t index)
{
    struct job *job = &engine->jobs[engine->ranks[index].job];
    if (!job->runners && !(job->runners = calloc(job->workload->ranks, sizeof *job->runners))) {
        engine_out_of_memory(engine);
        return NULL;
    }
    struct task_runner *runner = &job->runners[index - job->first_rank];
    if (!runner->graph) {
        runner->graph = (const struct task_graph *)job->workload;
        if (task_graph_fetch(runner->graph, index - job->first_rank, &runner->timeline) &&
            (runner->states = calloc(runner->timeline.tasks.count + 1, sizeof *runner->states)) &&
            (runner->queue = calloc(runner->timeline.tasks.count + 1, sizeof *runner->queue))) {
            begin_iteration(engine, index, runner);
        } else {
            engine_out_of_memory(engine);
        }
    }
    return runner->queue ? runner : NULL;
}

void tasks_on_wake(struct engine *engine, uint32_t index)
{
    struct task_runner *runner = runner_of(engine, index);
    if (!runner) {
        return;
    }
    if (runner->is_busy) {
        finish_task(engine, index, runner);
    }
    engine->running_ranks--;
    engine->ranks[index].has_ended = runner->started == runner->timeline.tasks.count;
    start_next_task(engine, index, runner);
}

void tasks_on_delivery(struct engine *engine, const struct event *event)
{
    uint32_t index = event->data[1] & ~TOKEN_OF_TASK;
    struct task_runner *runner = runner_of(engine, index);
    if (!runner) {
        return;
    }
    uint32_t count = runner->graph->message_count;
    struct arrival arrival = {event->data[0] % count, event->data[0] / count};
    struct task_message message = task_graph_message(runner->graph, arrival.message);
    engine->running_ranks--;
    engine->bytes_delivered += message.bytes;
    if (message.node == TO_ALL && event_subject(event) != index) {
        struct sending relay = {index, arrival, message.bytes, 0,
                                engine_finish(engine, index, engine->now, 0)};
        send_down_tree(engine, runner->graph, &relay, message.origin);
    }
    if (arrival.iteration == runner->iteration) {
        take_message(engine, index, runner, &message);
        start_next_task(engine, index, runner);
    } else if (arrival.iteration > runner->iteration && !ARRAY_PUSH(runner->early, arrival)) {
        engine_out_of_memory(engine);
    }
}

void tasks_give_up(struct engine *engine)
{
    for (struct job *job = engine->jobs; job < engine->jobs + engine->job_count; job++) {
        for (uint32_t rank = 0; job->runners && rank < job->workload->ranks; rank++) {
            const struct task_runner *runner = &job->runners[rank];
            if (runner->started < runner->timeline.tasks.count) {
                job->tasks_not_run += runner->timeline.tasks.count - runner->started;
                engine->ranks[job->first_rank + rank].has_ended = true;
            }
        }
    }
}

void tasks_clear(struct job *job)
{
    for (uint32_t rank = 0; job->runners && rank < job->workload->ranks; rank++) {
        struct task_runner *runner = &job->runners[rank];
        rank_tasks_clear(&runner->timeline);
        free(runner->states);
        free(runner->queue);
        free(runner->early.items);
    }
    free(job->runners);
}
