// SPDX-License-Identifier: BSD-3-Clause
// The eager and rendezvous protocols.
// Eager data leaves at once. Otherwise the sender asks, the receiver answers once its receive is
// posted, and then the data leaves. Where receivers start, they answer without being asked.
#include "replay/paths.h"

// What a parcel is, in the second half of its token. Data that overflows the send buffer goes
// first, and when it has left, the send is complete and the rest follows.
enum purpose { PURPOSE_DATA, PURPOSE_ASK, PURPOSE_ANSWER, PURPOSE_OVERFLOW };

static struct posting posting_of(const struct transfer_end *end)
{
    return (struct posting){end->bytes, end->pace, end->protocol, end->is_blocking};
}

static void release(struct engine *engine, uint32_t index)
{
    if (--engine->transfers.items[index].holders == 0) {
        POOL_GIVE(engine->transfers, index);
    }
}

static bool is_buffered(const struct engine *engine, const struct transfer_end *end)
{
    return costs_of(engine, end)->send_buffer_bytes > 0 && end->protocol == PROTOCOL_RENDEZVOUS;
}

static uint64_t overflow_of(const struct engine *engine, const struct transfer_end *end)
{
    return is_buffered(engine, end)
               ? end->bytes - MIN(end->bytes, costs_of(engine, end)->send_buffer_bytes)
               : 0;
}

static void dispatch(struct engine *engine, uint32_t index, enum purpose purpose, ps_t time)
{
    struct transfer *transfer = &engine->transfers.items[index];
    bool goes_back = purpose == PURPOSE_ANSWER;
    const struct transfer_end *from = &transfer->ends[goes_back ? HANDLE_RECEIVE : HANDLE_SEND];
    const struct transfer_end *to = &transfer->ends[goes_back ? HANDLE_SEND : HANDLE_RECEIVE];
    uint64_t overflow = overflow_of(engine, from);
    bool is_data = purpose == PURPOSE_DATA || purpose == PURPOSE_OVERFLOW;
    struct parcel parcel = {
        .bytes = !is_data                      ? HANDSHAKE_BYTES
                 : purpose == PURPOSE_OVERFLOW ? overflow
                                               : from->bytes - overflow,
        .from = engine->placement.seats[from->rank],
        .to_node = engine->placement.seats[to->rank].node,
        .sender = from->rank,
        .serial = engine->ranks[from->rank].serial++,
        .token = {index, purpose},
        .reports_sent = is_data && from->done_at == PS_NEVER,
    };
    transfer->holders += !engine_is_foreign(engine, to->rank) + parcel.reports_sent;
    if (engine->paths) {
        paths_on_parcel(engine, &parcel, MIN(time, PS_LIMIT));
    }
    network_send(&engine->network, MIN(time, PS_LIMIT), &parcel);
}

// A receiver that starts the handshake goes by size, so it cannot know of a small synchronous
// send. This tells it, without traffic.
static void prompt(struct engine *engine, uint32_t index, ps_t time)
{
    struct transfer *transfer = &engine->transfers.items[index];
    uint32_t sender = transfer->ends[HANDLE_SEND].rank;
    uint32_t receiver = transfer->ends[HANDLE_RECEIVE].rank;
    transfer->holders += !engine_is_foreign(engine, receiver);
    network_post(&engine->network,
                 (struct event){.time = time + engine->network.fabric->lookahead_ps,
                                .place = engine_place_of(engine, receiver),
                                .key = event_key(EVENT_PROMPT, sender),
                                .serial = engine->ranks[sender].serial++,
                                .data = {index, PURPOSE_ASK}});
}

// As if an overflow of no bytes had left then.
static void fill_buffer_at(struct engine *engine, uint32_t index, ps_t time)
{
    struct transfer *transfer = &engine->transfers.items[index];
    uint32_t sender = transfer->ends[HANDLE_SEND].rank;
    transfer->holders++;
    calendar_push(engine->calendar, (struct event){.time = MIN(time, PS_LIMIT),
                                                   .place = engine_place_of(engine, sender),
                                                   .key = event_key(EVENT_SENT, sender),
                                                   .serial = engine->ranks[sender].serial++,
                                                   .data = {index, PURPOSE_OVERFLOW}});
}

// The end is posted and has heard from the other: a sender sends its data, a receiver its answer.
void transfer_act(struct engine *engine, handle request, ps_t time)
{
    struct transfer_end *end = engine_end(engine, request);
    struct posting posting = posting_of(end);
    bool is_send = handle_kind(request) == HANDLE_SEND;
    struct start_costs costs = is_send ? costs_of_send(costs_of(engine, end), &posting)
                                       : costs_of_receive(costs_of(engine, end), &posting);
    end->has_acted = true;
    time = MAX(time, end->ready_at);
    bool needs_core = engine->noise && engine->machine->mpi.progress != PROGRESS_BACKGROUND;
    ps_t start = needs_core ? engine_finish(engine, end->rank, time, 0) : time;
    if (engine->paths) {
        paths_on_act(engine, request, time, start, start + costs.react);
    }
    time = start + costs.react;
    if (!is_send || !is_buffered(engine, end)) {
        dispatch(engine, handle_index(request), is_send ? PURPOSE_DATA : PURPOSE_ANSWER, time);
    } else if (overflow_of(engine, end) > 0) {
        dispatch(engine, handle_index(request), PURPOSE_OVERFLOW, time);
    } else {
        fill_buffer_at(engine, handle_index(request), time);
    }
}

static enum protocol choose_protocol(const struct engine *engine, const struct job *job,
                                     const struct envelope *envelope,
                                     const struct transfer_end *end, unsigned flags)
{
    if (envelope->from == envelope->to) {
        return PROTOCOL_SELF;
    }

    const bool *hides = job->workload->hides_receives;
    bool may_be_lost = hides && hides[envelope->to - job->first_rank] && !(envelope->context & 1);
    if (flags & OP_BUFFERED || costs_force_eager(end->pace) || may_be_lost) {
        return PROTOCOL_EAGER;
    }
    return flags & OP_SYNCHRONOUS || end->bytes > costs_of(engine, end)->eager_limit_bytes
               ? PROTOCOL_RENDEZVOUS
               : PROTOCOL_EAGER;
}

static bool receivers_start(const struct engine *engine, const struct transfer_end *end)
{
    return engine->machine->mpi.rendezvous == RENDEZVOUS_BY_RECEIVER || end->pace != PACE_MPI;
}

// These two give the time at which the poster can go on.
static ps_t start_send(struct engine *engine, uint32_t index, handle poster, ps_t called_at)
{
    struct transfer *transfer = &engine->transfers.items[index];
    struct transfer_end *end = &transfer->ends[HANDLE_SEND];
    struct posting posting = posting_of(end);
    struct start_costs costs = costs_of_send(costs_of(engine, end), &posting);
    struct job *job = &engine->jobs[engine->ranks[end->rank].job];
    job_count_message(job, end->rank, transfer->ends[HANDLE_RECEIVE].rank, end->bytes);
    ps_t now = engine_late_start(engine, end->rank, called_at, costs.busy);
    end->ready_at = ps_add(now, costs.ready);
    handle send = handle_of(HANDLE_SEND, index);
    if (engine->paths) {
        paths_on_post(engine, send, poster, called_at, now);
    }
    // Endless eager sends that never waited would fill memory before any time had passed.
    bool is_paced = job->workload->is_background && end->protocol != PROTOCOL_SELF;
    end->done_at = costs.completes_at_once && !is_paced ? now : PS_NEVER;
    end->has_acted = end->protocol != PROTOCOL_RENDEZVOUS;
    if (end->protocol == PROTOCOL_SELF) {
        transfer->ends[HANDLE_RECEIVE].done_at = end->ready_at;
    } else if (end->protocol == PROTOCOL_EAGER) {
        dispatch(engine, index, PURPOSE_DATA, end->ready_at);
    } else if (end->heard_at != PS_NEVER) {
        transfer_act(engine, send, now);
    } else if (receivers_start(engine, end)) {
        prompt(engine, index, end->ready_at);
    } else {
        if (engine->paths) {
            paths_on_ask(engine, send);
        }
        dispatch(engine, index, PURPOSE_ASK, end->ready_at + costs_of(engine, end)->nic_delay);
    }
    return ps_add(now, costs.busy);
}

static ps_t start_receive(struct engine *engine, uint32_t index, handle poster, ps_t called_at)
{
    struct transfer_end *end = &engine->transfers.items[index].ends[HANDLE_RECEIVE];
    struct posting posting = posting_of(end);
    ps_t busy = costs_of_receive(costs_of(engine, end), &posting).busy;
    ps_t now = engine_late_start(engine, end->rank, called_at, busy);
    end->ready_at = now;
    handle receive = handle_of(HANDLE_RECEIVE, index);
    if (engine->paths) {
        paths_on_post(engine, receive, poster, called_at, now);
    }
    if (end->heard_at != PS_NEVER
            ? !rank_puts_off(engine, end->rank, receive, end->heard_at)
            : end->protocol == PROTOCOL_RENDEZVOUS && receivers_start(engine, end)) {
        transfer_act(engine, receive, now);
    }
    return ps_add(now, busy);
}

handle transfer_post(struct engine *engine, ps_t *clock, handle poster, enum handle_kind kind,
                     const struct envelope *envelope, uint64_t bytes, enum pace pace,
                     unsigned flags)
{
    uint32_t index = matching_pair(engine, envelope, kind);
    if (!index || (engine->paths && !paths_add_transfer(engine, index))) {
        engine_out_of_memory(engine);
        return 0;
    }
    struct transfer_end *end = &engine->transfers.items[index].ends[kind];
    if (engine_is_foreign(engine, kind == HANDLE_SEND ? envelope->to : envelope->from)) {
        remote_tell_post(engine, envelope, handle_of(kind, index));
    }
    const struct job *job = &engine->jobs[engine->ranks[end->rank].job];
    end->bytes = bytes;
    end->pace = (uint8_t)pace;
    const struct seat *seats = engine->placement.seats;
    end->has_node_costs =
        engine->has_node_costs && seats[envelope->from].node == seats[envelope->to].node;
    end->protocol = (uint8_t)choose_protocol(engine, job, envelope, end, flags);
    end->is_blocking = flags & OP_BLOCKING;
    *clock = kind == HANDLE_SEND ? start_send(engine, index, poster, *clock)
                                 : start_receive(engine, index, poster, *clock);
    return handle_of(kind, index);
}

bool transfer_wait(struct engine *engine, ps_t *clock, handle request, handle waiter)
{
    struct transfer_end *end = engine_end(engine, request);
    if (end->done_at == PS_NEVER) {
        end->waiter = waiter;
        return false;
    }
    struct posting posting = posting_of(end);
    ps_t end_at = 0;
    if (handle_kind(request) == HANDLE_SEND) {
        end_at = costs_finish_send(costs_of(engine, end), &posting, *clock, end->done_at);
    } else {
        end_at = costs_finish_receive(costs_of(engine, end), &posting, *clock, end->done_at);
        engine->bytes_delivered += end->bytes;
        if (engine_is_foreign(
                engine, engine_end(engine, handle_of(HANDLE_SEND, handle_index(request)))->rank)) {
            remote_tell_received(engine, handle_index(request));
        }
    }
    if (engine->noise || engine->paths) {
        ps_t card_ps = handle_kind(request) == HANDLE_SEND
                           ? 0
                           : costs_before_receive(costs_of(engine, end), &posting);
        struct ended_wait wait = {*clock, end->done_at + card_ps, end_at, 0};
        ps_t from = MAX(wait.start, wait.usable_at);
        wait.end = end_at = engine_finish(engine, end->rank, from, end_at - from);
        if (engine->paths) {
            paths_on_wait(engine, request, waiter, wait);
        }
    }
    *clock = MIN(end_at, PS_LIMIT);
    release(engine, handle_index(request));
    return true;
}

// A send that nobody waits for is held until its receive ends, which is after it has acted.
void transfer_forget(struct engine *engine, handle request)
{
    release(engine, handle_index(request));
}

// The network has long since pushed it out of the cache. Its lines are asked for together, or the
// misses would follow one another.
static inline void prefetch(const struct transfer *transfer)
{
    __builtin_prefetch(transfer);
    __builtin_prefetch(&transfer->ends[HANDLE_SEND].waiter);
    __builtin_prefetch(&transfer->ends[HANDLE_RECEIVE].protocol);
}

void transfer_on_event(struct engine *engine, const struct event *event)
{
    uint32_t index = event->data[0];
    prefetch(&engine->transfers.items[index]);
    if (engine->paths) {
        paths_prefetch(engine, index);
    }
    enum purpose purpose = event->data[1];
    bool at_sender = event_kind(event) == EVENT_SENT || purpose == PURPOSE_ANSWER;
    handle request = handle_of(at_sender ? HANDLE_SEND : HANDLE_RECEIVE, index);
    struct transfer_end *end = engine_end(engine, request);
    uint32_t rank = end->rank;
    if (purpose == PURPOSE_OVERFLOW && !at_sender) {
        release(engine, index);
        return;
    }
    if (purpose == PURPOSE_ASK || purpose == PURPOSE_ANSWER) {
        end->heard_at = event->time;
        if (end->ready_at != PS_NEVER && !end->has_acted) {
            rank_progress(engine, rank, request);
        }
        release(engine, index);
        return;
    }
    handle waiter = end->waiter;
    end->done_at = event->time;
    if (purpose == PURPOSE_OVERFLOW) {
        dispatch(engine, index, PURPOSE_DATA, event->time);
    }
    release(engine, index);
    if (handle_kind(waiter) == HANDLE_RANK) {
        rank_run(engine, rank);
    } else if (waiter) {
        rank_progress(engine, rank, waiter);
    }
}
