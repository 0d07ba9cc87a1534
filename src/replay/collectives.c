// SPDX-License-Identifier: BSD-3-Clause
// Runs one rank's part of a collective, round by round.
#include "replay/paths.h"

static bool next_round(struct engine *engine, struct running_collective *running, struct round *out)
{
    struct collective_part *part = &running->part;
    if (!part->is_listed) {
        *out = engine->round;
        return collective_round(&running->plan, &part->call, running->round++, out);
    }
    *out = (struct round){.receives = part->receives.items,
                          .sends = part->sends.items,
                          .receive_count = (uint32_t)part->receives.count,
                          .send_count = (uint32_t)part->sends.count};
    return running->round++ == 0;
}

static void post_round(struct engine *engine, struct running_collective *running,
                       const struct round *round)
{
    uint32_t first_rank = engine->jobs[engine->ranks[running->rank].job].first_rank;
    const uint32_t *members = running->part.members;
    // The library waits within the same call, so it pays no overhead for a call of its own.
    unsigned flags = engine->costs.follows_tracer ? 0 : OP_BLOCKING;
    handle self = handle_of(HANDLE_COLLECTIVE, (uint32_t)(running - engine->collectives.items));
    handle last = 0;
    for (uint32_t i = 0; i < round->receive_count + round->send_count; i++) {
        bool is_send = i >= round->receive_count;
        struct round_message message =
            is_send ? round->sends[i - round->receive_count] : round->receives[i];
        uint32_t peer = first_rank + (members ? members[message.peer] : message.peer);
        struct envelope envelope = {is_send ? running->rank : peer, is_send ? peer : running->rank,
                                    running->context, running->part.instance};
        handle request =
            transfer_post(engine, &running->clock, self, is_send ? HANDLE_SEND : HANDLE_RECEIVE,
                          &envelope, message.bytes, round->pace, flags);
        if (!request) {
            return;
        }
        *(last ? &engine_end(engine, last)->next_in_round : &running->requests) = request;
        last = request;
    }
    running->round_tail =
        ps_round((double)round->reduced_bytes * engine->costs.reduce_ps_per_byte) +
        round->overheads * engine->costs.overhead;
}

static void advance(struct engine *engine, uint32_t index)
{
    struct running_collective *running = &engine->collectives.items[index];
    handle self = handle_of(HANDLE_COLLECTIVE, index);
    for (struct round round;;) {
        while (running->requests) {
            handle next = engine_end(engine, running->requests)->next_in_round;
            if (!transfer_wait(engine, &running->clock, running->requests, self)) {
                return;
            }
            running->requests = next;
        }
        ps_t end = engine_finish(engine, running->rank, running->clock, running->round_tail);
        if (engine->paths) {
            paths_on_work(engine, self, PATH_OVERHEAD, running->clock, running->round_tail, end);
        }
        running->clock = end;
        if (engine->calendar->out_of_memory || !next_round(engine, running, &round)) {
            running->is_done = true;
            return;
        }
        post_round(engine, running, &round);
    }
}

handle collective_start(struct engine *engine, uint32_t rank, const struct op *op)
{
    struct workload *workload = engine->jobs[engine->ranks[rank].job].workload;
    uint32_t index = POOL_TAKE(engine->collectives);
    struct running_collective *running = index ? &engine->collectives.items[index] : NULL;
    if (!running || !workload->ops->collective(workload, op, &running->part)) {
        engine_out_of_memory(engine);
        return 0;
    }
    *running = (struct running_collective){
        .rank = rank,
        .context = context_of(op->collective.communicator, true),
        .call = op->call,
        .clock = engine->ranks[rank].clock,
        .part = running->part,
    };
    if (engine->paths && !paths_add_collective(engine, index)) {
        engine_out_of_memory(engine);
        return 0;
    }
    if (!running->part.is_listed && running->part.call.size > 1) {
        running->plan = engine->collective_set->choose(&running->part.call);
    }
    // The call that starts it posts its first round.
    struct round round;
    if (next_round(engine, running, &round)) {
        post_round(engine, running, &round);
        engine->ranks[rank].clock = running->clock;
        if (engine->paths) {
            paths_on_first_round(engine, index);
        }
        advance(engine, index);
    } else {
        running->is_done = true;
    }
    return handle_of(HANDLE_COLLECTIVE, index);
}

void collective_resume(struct engine *engine, uint32_t index, ps_t time)
{
    struct running_collective *running = &engine->collectives.items[index];
    // Only a rank that has been computing comes late; otherwise the wait sets the clock.
    if (time > engine_end(engine, running->requests)->done_at && time > running->clock) {
        running->clock = time;
        if (engine->paths) {
            paths_on_late_round(engine, index, time);
        }
    }
    advance(engine, index);
    if (running->is_done && running->waiter) {
        rank_run(engine, running->rank);
    }
}

bool collective_wait(struct engine *engine, ps_t *clock, handle request, handle waiter)
{
    struct running_collective *running = &engine->collectives.items[handle_index(request)];
    if (!running->is_done) {
        running->waiter = waiter;
        return false;
    }
    if (engine->paths) {
        paths_on_collective_wait(engine, handle_index(request), *clock);
    }
    *clock = MAX(*clock, running->clock);
    POOL_GIVE(engine->collectives, handle_index(request));
    return true;
}
