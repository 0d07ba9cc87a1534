// SPDX-License-Identifier: BSD-3-Clause
// Runs a rank's operations until it must wait, or let the calendar catch up.
#include "replay/paths.h"

#include "replay/lanes.h"
#include "workload/otf2/predicted.h"

// Bounds what a rank that never waits can have under way ahead of the calendar.
enum { MOST_OPS_AHEAD = 256 };

// Background traffic that goes on for so long at this pace would never let time pass.
enum { TRIAL_OPS = 100000, LEAST_OP_PS = 100 };

void rank_wake_at(struct engine *engine, uint32_t rank, ps_t time)
{
    calendar_push(engine->calendar, (struct event){.time = time,
                                                   .place = engine->ranks[rank].place,
                                                   .key = event_key(EVENT_WAKE, rank)});
}

static void make_progress(struct engine *engine, handle subject, ps_t time)
{
    if (handle_kind(subject) == HANDLE_COLLECTIVE) {
        collective_resume(engine, handle_index(subject), time);
    } else {
        transfer_act(engine, subject, time);
    }
}

static bool polls_only_in_waits(const struct engine *engine)
{
    return engine->machine->mpi.progress == PROGRESS_IN_WAITS;
}

static void defer(struct engine *engine, struct rank *rank, handle subject)
{
    uint32_t entry = POOL_TAKE(engine->deferred);
    if (!entry) {
        engine_out_of_memory(engine);
        return;
    }
    engine->deferred.items[entry].subject = subject;
    QUEUE_APPEND(engine->deferred, rank->deferred, entry);
}

void rank_progress(struct engine *engine, uint32_t index, handle subject)
{
    struct rank *rank = &engine->ranks[index];
    if (engine->now > rank->computing_from &&
        engine->machine->mpi.progress != PROGRESS_BACKGROUND) {
        defer(engine, rank, subject);
        return;
    }
    // Its clock may be ahead, past calls that do not poll.
    ps_t polls_from = polls_only_in_waits(engine) ? MIN(rank->clock, rank->computing_from) : 0;
    make_progress(engine, subject, MAX(engine->now, polls_from));
}

bool rank_puts_off(struct engine *engine, uint32_t index, handle receive, ps_t known_at)
{
    struct rank *rank = &engine->ranks[index];
    bool is_unread = polls_only_in_waits(engine) && known_at >= rank->computing_from;
    if (is_unread) {
        defer(engine, rank, receive);
    }
    return is_unread;
}

// Starting a request looks at nothing that has come in, and nor does finishing a send that is done.
static bool polls(struct engine *engine, const struct rank *rank, const struct op *op)
{
    if (!polls_only_in_waits(engine)) {
        return true;
    }
    handle awaited = op->kind == OP_WAIT ? rank->requests[op->request] : 0;
    if (awaited && handle_kind(awaited) == HANDLE_SEND) {
        return engine_end(engine, awaited)->done_at > rank->clock;
    }
    return op->kind != OP_SEND && op->kind != OP_RECEIVE && op->kind != OP_COLLECTIVE;
}

static void enter_mpi(struct engine *engine, struct rank *rank)
{
    rank->computing_from = PS_NEVER;
    while (rank->deferred) {
        uint32_t entry = QUEUE_FIRST(engine->deferred, rank->deferred);
        handle subject = engine->deferred.items[entry].subject;
        QUEUE_DROP_FIRST(engine->deferred, rank->deferred);
        POOL_GIVE(engine->deferred, entry);
        make_progress(engine, subject, rank->clock);
    }
}

static void post_message(struct engine *engine, uint32_t index, const struct op *op)
{
    struct rank *rank = &engine->ranks[index];
    uint32_t peer = engine->jobs[rank->job].first_rank + op->message.peer;
    bool is_send = op->kind == OP_SEND;
    struct envelope envelope = {is_send ? index : peer, is_send ? peer : index,
                                context_of(op->message.communicator, false), op->message.tag};
    handle request = transfer_post(engine, &rank->clock, handle_of(HANDLE_RANK, index),
                                   is_send ? HANDLE_SEND : HANDLE_RECEIVE, &envelope,
                                   op->message.bytes, PACE_MPI, op->flags);
    if (!(op->flags & OP_FORGOTTEN)) {
        rank->requests[op->request] = request;
    } else if (request) {
        transfer_forget(engine, request);
    }
}

static bool finish_wait(struct engine *engine, uint32_t index)
{
    struct rank *rank = &engine->ranks[index];
    handle self = handle_of(HANDLE_RANK, index);
    bool is_over = handle_kind(rank->waits_for) == HANDLE_COLLECTIVE
                       ? collective_wait(engine, &rank->clock, rank->waits_for, self)
                       : transfer_wait(engine, &rank->clock, rank->waits_for, self);
    rank->waits_for = is_over ? 0 : rank->waits_for;
    return is_over;
}

void rank_mark(struct engine *engine, uint32_t index, enum marker_kind kind, uint16_t call)
{
    const struct rank *rank = &engine->ranks[index];
    struct marker marker = {rank->clock, rank->operations,
                            rank->job,   index - engine->jobs[rank->job].first_rank,
                            call,        kind};
    if (engine->request->keeps_markers && rank->clock <= engine->end_ps &&
        !ARRAY_PUSH(engine->markers, marker)) {
        engine_out_of_memory(engine);
    }
}

void rank_end(struct engine *engine, uint32_t index)
{
    struct rank *rank = &engine->ranks[index];
    rank->has_ended = true;
    engine->running_ranks -= !engine->jobs[rank->job].workload->is_background;
}

// Interruptions count towards what they interrupt, as they would in a profile.
static inline void spend(struct engine *engine, uint32_t index, enum path_part part, ps_t work,
                         ps_t *total)
{
    struct rank *rank = &engine->ranks[index];
    ps_t end = engine_finish(engine, index, rank->clock, work);
    if (engine->paths) {
        paths_on_work(engine, handle_of(HANDLE_RANK, index), part, rank->clock, work, end);
    }
    *total = ps_add(*total, end - rank->clock);
    rank->clock = end;
}

// Returns whether the rank can go straight on.
static bool perform(struct engine *engine, uint32_t index, const struct op *op)
{
    struct rank *rank = &engine->ranks[index];
    if (op->kind == OP_COMPUTE) {
        const struct machine_node *node = &engine->machine->node;
        double speed =
            engine_speed(engine, index) *
            work_clock_speed(&engine->jobs[rank->job].workload->clock, node->counts_per_s);
        ps_t duration = speed == 1 ? op->duration : ps_round((double)op->duration / speed);
        rank->computing_from = MIN(rank->computing_from, rank->clock);
        if (engine->paths) {
            paths_on_compute(engine, index, op);
        }
        spend(engine, index, PATH_COMPUTATION, duration, &rank->compute_ps);
        rank_wake_at(engine, index, rank->clock);
        return false;
    }
    if (op->kind == OP_MARKER) {
        rank_mark(engine, index, op->flags & OP_CLOSES ? MARKER_END : MARKER_BEGIN, op->call);
        return true;
    }
    if (polls(engine, rank, op)) {
        enter_mpi(engine, rank);
    } else {
        rank->computing_from = MIN(rank->computing_from, rank->clock);
    }
    switch (op->kind) {
    case OP_END:
        rank_end(engine, index);
        return false;
    case OP_DELAY:
        spend(engine, index, PATH_UNMODELLED, op->duration, &rank->unmodelled_ps);
        return true;
    case OP_STRETCH:
        if (engine->costs.overhead >= op->stretch.limit) {
            rank->clock = engine_finish(engine, index, rank->clock,
                                        MAX(op->stretch.duration - engine->costs.overhead, 0));
        }
        return true;
    case OP_TASKS:
        tasks_on_wake(engine, index);
        return false;
    case OP_SEND:
    case OP_RECEIVE:
        post_message(engine, index, op);
        return true;
    case OP_COLLECTIVE:
        rank->requests[op->request] = collective_start(engine, index, op);
        return true;
    case OP_WAIT:
        rank->waits_for = rank->requests[op->request];
        rank->requests[op->request] = 0;
        rank->call = op->call;
        return !rank->waits_for || finish_wait(engine, index);
    default:
        return true;
    }
}

static void log_op(struct engine *engine, uint32_t index, const struct op *op)
{
    const struct rank *rank = &engine->ranks[index];
    struct lanes *lanes = engine->request->lanes;
    if (lanes && rank->job == lanes->job) {
        lanes_on_op(lanes, index - engine->jobs[rank->job].first_rank, op, rank->clock);
    }
    if (!engine->request->timeline || rank->job != engine->request->timeline_job) {
        return;
    }
    struct timed_rank *timed =
        &engine->request->timeline[index - engine->jobs[rank->job].first_rank];
    timed->node = engine->placement.seats[index].node;
    if (!ARRAY_PUSH(timed->ops, (struct timed_op){*op, rank->clock})) {
        engine_out_of_memory(engine);
    }
}

void rank_run(struct engine *engine, uint32_t index)
{
    struct rank *rank = &engine->ranks[index];
    const struct job *job = &engine->jobs[rank->job];
    if (rank->waits_for && !finish_wait(engine, index)) {
        return;
    }
    if (job->workload->is_background && rank->operations > TRIAL_OPS &&
        (uint64_t)rank->clock / LEAST_OP_PS < rank->operations) {
        engine->has_runaway = true;
        return;
    }
    for (int done = 0; done < MOST_OPS_AHEAD; done++) {
        struct op op =
            job->workload->ops->next(job->workload, index - job->first_rank, &rank->position);
        uint64_t frequency = engine->request->timer_frequency;
        if (index == job->first_rank && frequency > 0 && rank->operations % frequency == 0) {
            rank_mark(engine, index, MARKER_TIMER, 0);
        }
        if (engine->request->timeline || engine->request->lanes) {
            log_op(engine, index, &op);
        }
        rank->operations++;
        engine->operations_done++;
        if (!perform(engine, index, &op)) {
            return;
        }
    }
    rank_wake_at(engine, index, rank->clock);
}
