// SPDX-License-Identifier: BSD-3-Clause
// Carries paths along with the ranks' clocks and their messages, and books who was late.
#include "replay/paths.h"

#include "network/lone.h"

// The packet model rounds times up to a picosecond, which is no sign of contention.
enum { ROUNDING_PS = 4 };

// When a rank came to do its part.
struct arrival {
    ps_t time;
    uint32_t rank;
    uint32_t region;
};

// A collective's arrival is that of the latest member that it has heard of, even at second hand.
struct carried {
    struct path path;
    struct arrival arrival;
    uint32_t last_copy;
};

// A path as it was when a request was posted. Posts with only overhead between them share one.
struct path_copy {
    uint32_t next;
    uint32_t holders;
    uint32_t late_rank;
    uint32_t late_region;
    struct path path;
};

// Most messages decide nothing, so an end's path is worked out only when it is wanted.
struct end_note {
    ps_t arrived_at;
    ps_t leaves_at; // its answer or its data
    uint32_t copy;  // held until the transfer's place is used again
    bool has_asked;
    bool follows_handshake; // and not its own rank's path
};

struct transfer_paths {
    struct end_note ends[2];
};

struct open_region {
    uint32_t next; // the one around it
    uint32_t name;
};

struct rank_path {
    struct path path;
    ps_t last_work_ps;
    uint32_t open_regions;
    uint32_t worked_in;
    uint32_t last_copy;
};

struct paths {
    struct account *account;
    struct lone_routes *routes;
    struct rank_path *ranks;
    ARRAY(struct transfer_paths) transfers; // these two follow the engine's pools
    ARRAY(struct carried) collectives;
    POOL(struct path_copy) copies;
    POOL(struct open_region) regions;
};

void account_clear(struct account *account)
{
    free(account->work_ps);
    free(account->by_rank);
    free(account->by_region);
    free(account->by_call);
    *account = (struct account){0};
}

wattif_status paths_open(struct engine *engine, wattif_error *err)
{
    struct account *account = engine->request->account;
    struct workload *workload = engine->jobs[account->job].workload;
    uint64_t position = 0;
    if (workload->ops->next(workload, 0, &position).kind == OP_TASKS) {
        return error_set(err, WATTIF_EINPUT,
                         "%s is a task graph, and only MPI programs can be explained; use --vary "
                         "to try changes",
                         workload->name);
    }
    struct paths *paths = engine->paths = calloc(1, sizeof *paths);
    if (!paths) {
        return error_no_memory(err);
    }
    paths->account = account;
    paths->routes = lone_routes_create(&engine->network);
    paths->ranks = calloc(engine->rank_count, sizeof *paths->ranks);
    for (uint32_t i = 0; paths->ranks && i < engine->rank_count; i++) {
        paths->ranks[i].worked_in = ACCOUNT_NO_REGION;
    }
    account->work_ps = calloc(workload->ranks, sizeof *account->work_ps);
    account->by_rank = calloc(workload->ranks, sizeof *account->by_rank);
    account->by_region = calloc(ACCOUNT_NAMES, sizeof *account->by_region);
    account->by_call = calloc(ACCOUNT_NAMES, sizeof *account->by_call);
    // Even the copy that stands for none can be read, once memory has run out.
    return ARRAY_RESERVE(paths->copies, 1) && paths->routes && paths->ranks && account->work_ps &&
                   account->by_rank && account->by_region && account->by_call
               ? WATTIF_OK
               : error_no_memory(err);
}

void paths_close(struct engine *engine)
{
    struct paths *paths = engine->paths;
    if (paths) {
        lone_routes_destroy(paths->routes);
        free(paths->ranks);
        free(paths->transfers.items);
        free(paths->collectives.items);
        free(paths->copies.items);
        free(paths->regions.items);
        free(paths);
    }
}

static inline void extend(struct path *path, enum path_part part, ps_t until)
{
    if (until > path->end_ps) {
        path->parts[part] += until - path->end_ps;
        path->end_ps = until;
    }
}

static void take_back(struct path *path, enum path_part part, ps_t most, ps_t until)
{
    ps_t taken = MIN(MIN(most, path->parts[part]), MAX(path->end_ps - until, 0));
    path->parts[part] -= taken;
    path->end_ps -= taken;
}

// A rank's clock may be ahead of `time`, by some calls and one stretch of computing.
static struct path path_of_rank_at(const struct paths *paths, uint32_t rank, ps_t time)
{
    struct path path = paths->ranks[rank].path;
    take_back(&path, PATH_COMPUTATION, paths->ranks[rank].last_work_ps, time);
    for (int part = PATH_NOISE + PATH_PARTS; path.end_ps > time; part--) {
        take_back(&path, part % PATH_PARTS, PS_NEVER, time);
    }
    extend(&path, PATH_OVERHEAD, time);
    return path;
}

void paths_finish(struct engine *engine)
{
    struct account *account = engine->paths->account;
    const struct job *job = &engine->jobs[account->job];
    uint32_t last = job->first_rank;
    for (uint32_t i = last; i < job->first_rank + job->workload->ranks; i++) {
        last = engine->ranks[i].clock > engine->ranks[last].clock ? i : last;
    }
    account->critical = engine->paths->ranks[last].path;
    extend(&account->critical, PATH_OVERHEAD, engine->ranks[last].clock);
}

static struct end_note *note_of(const struct paths *paths, handle request)
{
    return &paths->transfers.items[handle_index(request)].ends[handle_kind(request)];
}

static handle other_end(handle request)
{
    return handle_of(handle_kind(request) == HANDLE_SEND ? HANDLE_RECEIVE : HANDLE_SEND,
                     handle_index(request));
}

static struct path *path_of(const struct paths *paths, handle actor)
{
    return handle_kind(actor) == HANDLE_RANK ? &paths->ranks[handle_index(actor)].path
                                             : &paths->collectives.items[handle_index(actor)].path;
}

static struct arrival arrival_of(const struct paths *paths, uint32_t rank, ps_t time)
{
    return (struct arrival){time, rank, paths->ranks[rank].worked_in};
}

bool paths_add_transfer(struct engine *engine, uint32_t index)
{
    return ARRAY_RESERVE(engine->paths->transfers, (size_t)index + 1);
}

bool paths_add_collective(struct engine *engine, uint32_t index)
{
    struct paths *paths = engine->paths;
    if (!ARRAY_RESERVE(paths->collectives, (size_t)index + 1)) {
        return false;
    }
    const struct running_collective *running = &engine->collectives.items[index];
    paths->account->has_collectives |= engine->ranks[running->rank].job == paths->account->job;
    paths->collectives.items[index] =
        (struct carried){paths->ranks[running->rank].path,
                         arrival_of(paths, running->rank, running->clock), POOL_NONE};
    return true;
}

void paths_on_work(struct engine *engine, handle actor, enum path_part part, ps_t start, ps_t work,
                   ps_t end)
{
    struct paths *paths = engine->paths;
    struct path *path = path_of(paths, actor);
    work = MIN(work, end - start);
    extend(path, PATH_OVERHEAD, start);
    extend(path, part, start + work);
    extend(path, PATH_NOISE, end);
    if (part != PATH_COMPUTATION) {
        return;
    }
    uint32_t index = handle_index(actor);
    struct rank_path *rank = &paths->ranks[index];
    rank->last_work_ps = work;
    rank->worked_in =
        rank->open_regions ? paths->regions.items[rank->open_regions].name : ACCOUNT_NO_REGION;
    if (engine->ranks[index].job == paths->account->job) {
        paths->account->work_ps[index - engine->jobs[paths->account->job].first_rank] += work;
    }
}

void paths_on_marker(struct engine *engine, uint32_t rank, const struct op *op)
{
    struct paths *paths = engine->paths;
    uint32_t *innermost = &paths->ranks[rank].open_regions;
    uint32_t entry = op->flags & OP_CLOSES ? *innermost : POOL_TAKE(paths->regions);
    if (!entry) {
        engine->calendar->out_of_memory |= !(op->flags & OP_CLOSES);
    } else if (op->flags & OP_CLOSES) {
        *innermost = paths->regions.items[entry].next;
        POOL_GIVE(paths->regions, entry);
    } else {
        paths->regions.items[entry] = (struct open_region){*innermost, op->call};
        *innermost = entry;
    }
}

static bool differs_only_by_overhead(const struct path_copy *copy, const struct path *path,
                                     struct arrival arrival)
{
    bool is_same = copy->holders > 0 && copy->late_rank == arrival.rank &&
                   copy->late_region == arrival.region && copy->path.end_ps <= path->end_ps;
    for (int part = 0; part < PATH_PARTS; part++) {
        is_same &= part == PATH_OVERHEAD || copy->path.parts[part] == path->parts[part];
    }
    return is_same;
}

// Shares the copy `like` if it will do, and returns the one that the note then holds.
static uint32_t hold(struct engine *engine, struct end_note *note, const struct path *path,
                     struct arrival arrival, uint32_t like)
{
    struct paths *paths = engine->paths;
    if (note->copy && --paths->copies.items[note->copy].holders == 0) {
        POOL_GIVE(paths->copies, note->copy);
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

void paths_on_post(struct engine *engine, handle request, handle poster, ps_t called_at, ps_t start)
{
    struct paths *paths = engine->paths;
    struct path *path = path_of(paths, poster);
    extend(path, PATH_OVERHEAD, called_at);
    extend(path, PATH_NOISE, start);
    uint32_t index = handle_index(poster);
    bool is_rank = handle_kind(poster) == HANDLE_RANK;
    struct arrival arrival =
        is_rank ? arrival_of(paths, index, start) : paths->collectives.items[index].arrival;
    uint32_t *last =
        is_rank ? &paths->ranks[index].last_copy : &paths->collectives.items[index].last_copy;
    struct end_note *note = note_of(paths, request);
    *last = hold(engine, note, path, arrival, *last);
    note->leaves_at = engine_end(engine, request)->ready_at;
}

void paths_on_ask(struct engine *engine, handle request)
{
    note_of(engine->paths, request)->has_asked = true;
}

// Adds a parcel's way from an end, until it `arrives` or else has left. What it took beyond a lone
// parcel's time is contention.
static void follow(struct engine *engine, struct path *path, handle from, uint64_t bytes,
                   bool arrives, ps_t until)
{
    const struct seat *seats = engine->placement.seats;
    struct lone_time lone =
        lone_time_of(engine->paths->routes, seats[engine_end(engine, from)->rank],
                     seats[engine_end(engine, other_end(from))->rank].node, bytes);
    extend(path, PATH_OVERHEAD, MIN(path->end_ps + lone.card_ps, until));
    extend(path, PATH_LATENCY, MIN(path->end_ps + (arrives ? lone.latency_ps : 0), until));
    extend(path, PATH_BANDWIDTH, MIN(path->end_ps + lone.bandwidth_ps, until));
    extend(path, until - path->end_ps > ROUNDING_PS ? PATH_CONTENTION : PATH_BANDWIDTH, until);
}

// Until the receiver's answer left.
static void trace_answer(struct engine *engine, handle receive, struct path *path)
{
    const struct paths *paths = engine->paths;
    const struct end_note *note = note_of(paths, receive);
    handle send = other_end(receive);
    *path =
        paths->copies.items[note_of(paths, note->follows_handshake ? send : receive)->copy].path;
    if (note->follows_handshake) {
        const struct transfer_end *sender = engine_end(engine, send);
        const struct mpi_costs *costs =
            sender->has_node_costs ? &engine->node_costs : &engine->costs;
        extend(path, PATH_OVERHEAD,
               sender->ready_at + (note_of(paths, send)->has_asked ? costs->nic_delay : 0));
        follow(engine, path, send, HANDSHAKE_BYTES, true, engine_end(engine, receive)->heard_at);
    }
    extend(path, PATH_OVERHEAD, note->leaves_at);
}

// Until the sender's data left.
static void trace_data(struct engine *engine, handle send, struct path *path)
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
        struct path path = path_of_rank_at(paths, end->rank, time);
        hold(engine, note, &path, arrival_of(paths, end->rank, time), POOL_NONE);
    }
    if (start > time) {
        struct path path;
        note->leaves_at = time;
        (handle_kind(request) == HANDLE_SEND ? trace_data : trace_answer)(engine, request, &path);
        extend(&path, PATH_NOISE, start);
        hold(engine, note, &path, noted_arrival(paths, request), POOL_NONE);
    }
    note->leaves_at = leaves_at;
}

static void book(struct engine *engine, uint32_t rank, enum wait_cause cause, struct arrival late,
                 ps_t start, ps_t end)
{
    struct account *account = engine->paths->account;
    ps_t waited = MIN(late.time, end) - start;
    if (waited > 0 && late.rank != rank && engine->ranks[rank].job == account->job) {
        double seconds = ps_to_seconds(waited);
        account->by_rank[late.rank - engine->jobs[account->job].first_rank].seconds[cause] +=
            seconds;
        account->by_region[late.region].seconds[cause] += seconds;
        account->by_call[engine->ranks[rank].call].seconds[cause] += seconds;
    }
}

void paths_on_wait(struct engine *engine, handle request, handle waiter, struct ended_wait wait)
{
    struct paths *paths = engine->paths;
    const struct transfer_end *end = engine_end(engine, request);
    bool is_send = handle_kind(request) == HANDLE_SEND;
    if (!is_send || end->protocol == PROTOCOL_RENDEZVOUS) {
        handle other = other_end(request);
        ps_t arrived_at = note_of(paths, other)->arrived_at;
        if (handle_kind(waiter) != HANDLE_RANK) {
            struct arrival *latest = &paths->collectives.items[handle_index(waiter)].arrival;
            *latest = arrived_at > latest->time ? noted_arrival(paths, other) : *latest;
        } else if (arrived_at > wait.start) {
            book(engine, end->rank, is_send ? WAIT_LATE_RECEIVER : WAIT_LATE_SENDER,
                 noted_arrival(paths, other), wait.start, end->done_at);
        }
    }
    struct path *path = path_of(paths, waiter);
    if (wait.usable_at > wait.start) {
        handle send = handle_of(HANDLE_SEND, handle_index(request));
        trace_data(engine, send, path);
        follow(engine, path, send, engine_end(engine, send)->bytes, !is_send, end->done_at);
    }
    extend(path, PATH_OVERHEAD, wait.quiet_end);
    extend(path, PATH_NOISE, wait.end);
}

void paths_on_first_round(struct engine *engine, uint32_t index)
{
    struct paths *paths = engine->paths;
    paths->ranks[engine->collectives.items[index].rank].path = paths->collectives.items[index].path;
}

void paths_on_late_round(struct engine *engine, uint32_t index, ps_t time)
{
    struct paths *paths = engine->paths;
    uint32_t rank = engine->collectives.items[index].rank;
    paths->collectives.items[index] = (struct carried){path_of_rank_at(paths, rank, time),
                                                       arrival_of(paths, rank, time), POOL_NONE};
}

void paths_on_collective_wait(struct engine *engine, uint32_t index, ps_t start)
{
    const struct running_collective *running = &engine->collectives.items[index];
    const struct carried *carried = &engine->paths->collectives.items[index];
    if (running->clock > start) {
        book(engine, running->rank, WAIT_COLLECTIVE, carried->arrival, start, running->clock);
        engine->paths->ranks[running->rank].path = carried->path;
    }
}
