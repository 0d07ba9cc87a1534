// SPDX-License-Identifier: BSD-3-Clause
// Carries paths along messages and their handshakes.
#include "replay/paths_private.h"

// The packet model rounds times up to a picosecond, which is no sign of contention.
enum { ROUNDING_PS = 4 };

static struct end_note *note_of(const struct paths *paths, handle request)
{
    return &paths->transfers.items[handle_index(request)].ends[handle_kind(request)];
}

static handle other_end(handle request)
{
    return handle_of(handle_kind(request) == HANDLE_SEND ? HANDLE_RECEIVE : HANDLE_SEND,
                     handle_index(request));
}

static inline void prefetch_notes(const struct paths *paths, uint32_t index)
{
    const struct end_note *ends = paths->transfers.items[index].ends;
    __builtin_prefetch(&ends[HANDLE_SEND]);
    __builtin_prefetch(&ends[HANDLE_RECEIVE].follows_handshake);
}

static inline void prefetch_copy(const struct paths *paths, uint32_t copy)
{
    __builtin_prefetch(&paths->copies.items[copy]);
    __builtin_prefetch(&paths->copies.items[copy].path.parts[PATH_PARTS - 1]);
}

bool paths_add_transfer(struct engine *engine, uint32_t index)
{
    struct paths *paths = engine->paths;
    if (engine->transfers.free < paths->transfers.capacity) {
        prefetch_notes(paths, engine->transfers.free);
    }
    if (index >= paths->transfers.capacity) {
        return ARRAY_RESERVE(paths->transfers, (size_t)index + 1);
    }
    prefetch_notes(paths, index);
    return true;
}

void paths_prefetch(const struct engine *engine, uint32_t index)
{
    const struct paths *paths = engine->paths;
    prefetch_notes(paths, index);
    prefetch_copy(paths, paths->transfers.items[index].ends[HANDLE_SEND].copy);
    handle waiter = engine->transfers.items[index].ends[HANDLE_RECEIVE].waiter;
    if (waiter) {
        const struct critical_path *path = path_of(paths, waiter);
        __builtin_prefetch(path);
        __builtin_prefetch(path + 1);
    }
}

// A copy has left the cache by the time it is let go, so it is fetched now and counted down later.
static void let_go(struct paths *paths, uint32_t copy)
{
    prefetch_copy(paths, copy);
    uint32_t *slot = &paths->leaving[paths->leavers++ % COUNT_OF(paths->leaving)];
    uint32_t earlier = *slot;
    *slot = copy;
    if (earlier && --paths->copies.items[earlier].holders == 0) {
        POOL_GIVE(paths->copies, earlier);
    }
}

static bool differs_only_by_overhead(const struct path_copy *copy, const struct critical_path *path,
                                     struct arrival arrival)
{
    ps_t differences = 0;
#pragma GCC unroll 8
    for (int part = 0; part < PATH_PARTS; part++) {
        differences |= part == PATH_OVERHEAD ? 0 : copy->path.parts[part] ^ path->parts[part];
    }
    return !differences && copy->holders > 0 && copy->late_rank == arrival.rank &&
           copy->late_region == arrival.region && copy->path.end_ps <= path->end_ps &&
           copy->path.mark == path->mark;
}

// Shares the copy `like` if it will do, and returns the one that the note then holds.
static uint32_t hold(struct engine *engine, struct end_note *note, const struct critical_path *path,
                     struct arrival arrival, uint32_t like)
{
    struct paths *paths = engine->paths;
    if (note->copy) {
        let_go(paths, note->copy);
    }
    uint32_t copy = like;
    if (like && differs_only_by_overhead(&paths->copies.items[like], path, arrival)) {
        paths->copies.items[like].holders++;
    } else if ((copy = POOL_TAKE(paths->copies))) {
        paths->copies.items[copy] = (struct path_copy){0, 1, arrival.rank, arrival.region, *path};
    } else {
        engine_out_of_memory(engine);
    }
    *note = (struct end_note){.arrived_at = arrival.time, .copy = copy};
    return copy;
}

static struct arrival noted_arrival(const struct paths *paths, handle request)
{
    const struct end_note *note = note_of(paths, request);
    const struct path_copy *copy = &paths->copies.items[note->copy];
    return (struct arrival){note->arrived_at, copy->late_rank, copy->late_region};
}

static uint32_t *last_copy_of(const struct paths *paths, handle actor)
{
    uint32_t index = handle_index(actor);
    return handle_kind(actor) == HANDLE_RANK ? &paths->ranks[index].last_copy
                                             : &paths->collectives.items[index].last_copy;
}

void paths_on_post(struct engine *engine, handle request, handle poster, ps_t called_at, ps_t start)
{
    struct paths *paths = engine->paths;
    struct critical_path *path = path_of(paths, poster);
    extend(path, PATH_OVERHEAD, called_at);
    extend(path, PATH_NOISE, start);
    uint32_t index = handle_index(poster);
    bool is_rank = handle_kind(poster) == HANDLE_RANK;
    struct arrival arrival =
        is_rank ? arrival_of(paths, index, start) : paths->collectives.items[index].arrival;
    uint32_t *last = last_copy_of(paths, poster);
    struct end_note *note = note_of(paths, request);
    *last = hold(engine, note, path, arrival, *last);
    const struct transfer_end *end = engine_end(engine, request);
    note->leaves_at = end->ready_at;
    if (handle_kind(request) == HANDLE_RECEIVE && end->done_at != PS_NEVER) {
        prefetch_copy(paths, note_of(paths, other_end(request))->copy);
    }
}

void paths_on_ask(struct engine *engine, handle request)
{
    note_of(engine->paths, request)->has_asked = true;
}

void paths_on_parcel(struct engine *engine, const struct parcel *parcel, ps_t time)
{
    const struct paths *paths = engine->paths;
    ps_t busy_ps = paths->gap_ps + lone_leaving_ps(paths->routes, parcel->bytes);
    // One that has left before its rank can post another makes no queue.
    if (parcel->from.node == parcel->to_node || busy_ps <= engine->costs.overhead) {
        return;
    }
    struct burst *last = paths->bursts[parcel->sender];
    if (time > last->end) {
        last[1] = *last;
        *last = (struct burst){time, time, 0};
    }
    last->end = ps_add(last->end, busy_ps);
    last->gaps_ps += paths->gap_ps;
}

// Nobody contends with a rank whose parcel, which `left_at`, only waits for its other ones.
static void add_own_queue(const struct paths *paths, struct critical_path *path, uint32_t rank,
                          ps_t left_at, ps_t latency_ps, ps_t until)
{
    const struct burst *burst = &paths->bursts[rank][left_at < paths->bursts[rank]->start];
    ps_t end = MIN(burst->end + latency_ps, until);
    if (burst->start <= left_at && left_at < burst->end && end > path->end_ps) {
        double share = (double)burst->gaps_ps / (double)(burst->end - burst->start);
        extend(path, PATH_OVERHEAD,
               MIN(path->end_ps + ps_round(share * (double)(end - path->end_ps)), end));
        extend(path, PATH_BANDWIDTH, end);
    }
}

static inline void mark(struct engine *engine, struct critical_path *path, handle at,
                        bool ends_message)
{
    struct lanes *lanes = engine->request->lanes;
    if (__builtin_expect(lanes != NULL, false)) {
        trail_mark(&lanes->trail, engine, path, engine_end(engine, at)->rank, ends_message);
    }
}

// Adds a parcel's way from an end, until it `arrives` or else has left. What it took beyond that of
// its rank's parcels alone is contention.
static void follow(struct engine *engine, struct critical_path *path, handle from, uint64_t bytes,
                   bool arrives, ps_t until)
{
    uint32_t rank = engine_end(engine, from)->rank;
    struct seat sender = engine->placement.seats[rank];
    uint32_t to_node = engine->placement.seats[engine_end(engine, other_end(from))->rank].node;
    struct lone_time lone = lone_time_of(engine->paths->routes, sender, to_node, bytes);
    ps_t left_at = path->end_ps;
    ps_t latency_ps = arrives ? lone.latency_ps : 0;
    mark(engine, path, from, false);
    extend(path, PATH_OVERHEAD, MIN(path->end_ps + lone.card_ps, until));
    extend(path, PATH_LATENCY, MIN(path->end_ps + latency_ps, until));
    extend(path, PATH_BANDWIDTH, MIN(path->end_ps + lone.bandwidth_ps, until));
    extend(path, PATH_LATENCY, MIN(path->end_ps + lone.stalled_ps, until));
    if (until - path->end_ps > ROUNDING_PS && sender.node != to_node) {
        add_own_queue(engine->paths, path, rank, left_at, latency_ps, until);
    }
    extend(path, until - path->end_ps > ROUNDING_PS ? PATH_CONTENTION : PATH_BANDWIDTH, until);
    mark(engine, path, arrives ? other_end(from) : from, true);
}

// Until the receiver's answer left.
static void trace_answer(struct engine *engine, handle receive, struct critical_path *path)
{
    const struct paths *paths = engine->paths;
    const struct end_note *note = note_of(paths, receive);
    handle send = other_end(receive);
    *path =
        paths->copies.items[note_of(paths, note->follows_handshake ? send : receive)->copy].path;
    if (note->follows_handshake) {
        const struct transfer_end *sender = engine_end(engine, send);
        const struct mpi_costs *costs = costs_of(engine, sender);
        extend(path, PATH_OVERHEAD,
               sender->ready_at + (note_of(paths, send)->has_asked ? costs->nic_delay : 0));
        follow(engine, path, send, HANDSHAKE_BYTES, true, engine_end(engine, receive)->heard_at);
    }
    extend(path, PATH_OVERHEAD, note->leaves_at);
}

// Until the sender's data left.
static void trace_data(struct engine *engine, handle send, struct critical_path *path)
{
    const struct end_note *note = note_of(engine->paths, send);
    if (note->follows_handshake) {
        trace_answer(engine, other_end(send), path);
        follow(engine, path, other_end(send), HANDSHAKE_BYTES, true,
               engine_end(engine, send)->heard_at);
    } else {
        *path = engine->paths->copies.items[note->copy].path;
    }
    extend(path, PATH_OVERHEAD, note->leaves_at);
}

void paths_on_act(struct engine *engine, handle request, ps_t time, ps_t start, ps_t leaves_at)
{
    struct paths *paths = engine->paths;
    const struct transfer_end *end = engine_end(engine, request);
    struct end_note *note = note_of(paths, request);
    note->follows_handshake = time > end->ready_at && time == end->heard_at;
    if (time > end->ready_at && !note->follows_handshake) { // its rank was away from MPI
        struct critical_path path = path_of_rank_at(paths, end->rank, time);
        hold(engine, note, &path, arrival_of(paths, end->rank, time), POOL_NONE);
    }
    if (start > time) {
        struct critical_path path;
        note->leaves_at = time;
        (handle_kind(request) == HANDLE_SEND ? trace_data : trace_answer)(engine, request, &path);
        extend(&path, PATH_NOISE, start);
        hold(engine, note, &path, noted_arrival(paths, request), POOL_NONE);
    }
    note->leaves_at = leaves_at;
}

void paths_on_wait(struct engine *engine, handle request, handle waiter, struct ended_wait wait)
{
    struct paths *paths = engine->paths;
    const struct transfer_end *end = engine_end(engine, request);
    bool is_send = handle_kind(request) == HANDLE_SEND;
    if (end->protocol == PROTOCOL_RENDEZVOUS &&
        end->bytes > costs_of(engine, end)->eager_limit_bytes) {
        paths->account->exceeds_eager_limit |= engine->ranks[end->rank].job == paths->account->job;
    }
    if (!is_send || end->protocol == PROTOCOL_RENDEZVOUS) {
        handle other = other_end(request);
        ps_t arrived_at = note_of(paths, other)->arrived_at;
        if (handle_kind(waiter) != HANDLE_RANK) {
            struct arrival *latest = &paths->collectives.items[handle_index(waiter)].arrival;
            *latest = arrived_at > latest->time ? noted_arrival(paths, other) : *latest;
        } else if (arrived_at > wait.start) {
            paths_book(engine, end->rank, is_send ? WAIT_LATE_RECEIVER : WAIT_LATE_SENDER,
                       noted_arrival(paths, other), wait.start, end->done_at);
        }
    }
    struct critical_path *path = path_of(paths, waiter);
    if (wait.usable_at > wait.start) {
        handle send = handle_of(HANDLE_SEND, handle_index(request));
        *last_copy_of(paths, waiter) = POOL_NONE; // it is of no more use, and slow to look at
        trace_data(engine, send, path);
        follow(engine, path, send, engine_end(engine, send)->bytes, !is_send, end->done_at);
    }
    extend(path, PATH_OVERHEAD, wait.quiet_end);
    extend(path, PATH_NOISE, wait.end);
}
