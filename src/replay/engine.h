// SPDX-License-Identifier: BSD-3-Clause
// The state of a replay, shared by the files of this room.
#ifndef WATTIF_REPLAY_ENGINE_H
#define WATTIF_REPLAY_ENGINE_H

// Ranks, and the collectives they have started, are actors with a clock of their own, which may
// run ahead of the calendar. That is safe because an actor never asks whether something has
// happened yet: it takes the later of two times, and blocks until the other is known.

#include "network/machine_power.h"
#include "replay/costs.h"
#include "replay/interruptions.h"
#include "replay/placement.h"

enum {
    EVENT_WAKE = EVENT_FIRST_FREE,
    EVENT_PROMPT, // tells a receiver of a send that waits for it, where receivers should start
};

enum { HANDSHAKE_BYTES = 16 };

// In the second half of a parcel's token: it belongs to no transfer.
#define TOKEN_OF_TASK 0x80000000U

// A request or an actor: the kind in the low bits, and an index above them. 0 is none.
typedef uint32_t handle;
enum handle_kind { HANDLE_SEND, HANDLE_RECEIVE, HANDLE_COLLECTIVE, HANDLE_RANK };

static inline handle handle_of(enum handle_kind kind, uint32_t index)
{
    return index << 2 | kind;
}

static inline enum handle_kind handle_kind(handle of)
{
    return of & 3;
}

static inline uint32_t handle_index(handle of)
{
    return of >> 2;
}

// Only events at its own rank's node touch an end.
struct transfer_end {
    ps_t ready_at; // when it can act on the handshake; PS_NEVER until it is posted
    ps_t heard_at; // when the other end's handshake came, or PS_NEVER
    ps_t done_at;  // when the network was done with it, or PS_NEVER
    uint64_t bytes;
    uint32_t rank;
    handle waiter;
    handle next_in_round;
    uint8_t pace;
    uint8_t protocol;
    bool is_blocking : 1;
    bool has_acted : 1;
    bool has_node_costs : 1;
};

// A send and its receive. Whichever is posted first makes it, and the other finds it: wildcards
// are resolved in a workload, so the pairing follows from the order of posting alone.
struct transfer {
    uint32_t next;      // in a chain of the matching table
    uint32_t next_same; // a ring of the unpaired transfers with this envelope
    uint32_t context;
    uint32_t tag;
    uint8_t holders;             // ends not yet finished, and parcels or events under way
    uint8_t first_end;           // the one that made it
    struct transfer_end ends[2]; // HANDLE_SEND and HANDLE_RECEIVE
};

struct matching {
    uint32_t *chains;
    size_t chain_count;
    size_t envelopes;
};

struct running_collective {
    uint32_t next;
    uint32_t rank;
    uint32_t context;
    uint32_t round;
    uint16_t call;
    bool is_done;
    handle waiter;
    handle requests; // of this round, still to be waited for
    ps_t clock;
    ps_t round_tail; // spent after them
    struct collective_plan plan;
    struct collective_part part;
};

// Something that MPI will do once its rank stops computing.
struct deferred {
    uint32_t next;
    handle subject;
};

struct rank {
    ps_t clock;
    ps_t computing_from; // PS_NEVER while it is in MPI
    ps_t compute_ps;
    ps_t unmodelled_ps;
    uint64_t position;
    uint64_t operations; // done
    handle *requests;
    handle waits_for;
    uint16_t call; // that it waits in
    bool has_ended;
    uint32_t job;
    uint32_t place;
    uint32_t serial;   // of its parcels
    uint32_t deferred; // a queue
};

struct job {
    struct workload *workload;
    struct task_runner *runners; // for each rank of a task graph
    uint64_t tasks_not_run;
    uint32_t first_rank;
    uint64_t messages;
    uint64_t bytes;
    struct traffic_matrix traffic;
};

// Ranks count over all jobs.
static inline void job_count_message(struct job *job, uint32_t from, uint32_t to, uint64_t bytes)
{
    job->messages++;
    job->bytes += bytes;
    traffic_matrix_add(&job->traffic, from - job->first_rank, to - job->first_rank, bytes);
}

struct engine {
    const struct replay_request *request;
    const struct machine *machine;
    struct mpi_costs costs;
    struct mpi_costs node_costs;
    bool has_node_costs; // that differ
    const struct collective_set *collective_set;
    struct placement placement;
    struct network network;
    struct calendar *calendar;
    double speed; // of computing, at the machine's clock
    ps_t now;
    ps_t end_ps;
    const struct interruptions *noise; // or NULL
    struct paths *paths;               // if the request keeps an account

    struct job *jobs;
    size_t job_count;
    struct rank *ranks; // of all jobs, job after job; those of other processes stay zeroed
    uint32_t rank_count;
    handle *request_slots;

    POOL(struct transfer) transfers;
    struct matching matching;
    POOL(struct running_collective) collectives;
    POOL(struct deferred) deferred;
    struct round round; // scratch, for the largest job
    ARRAY(struct marker) markers;
    ARRAY(uint32_t) * aliases; // for each process, from its index of a transfer to ours
    uint32_t running_ranks;    // here, and not in the background
    bool has_passed_work_on;   // a task's message to another process, since the last round
    bool has_runaway;          // a background rank was stopped for taking no time
    uint64_t operations_done;
    uint64_t bytes_delivered;
};

static inline void engine_out_of_memory(struct engine *engine)
{
    engine->calendar->out_of_memory = true;
}

static inline uint32_t engine_place_of(const struct engine *engine, uint32_t rank)
{
    return fabric_place_of_node(engine->network.fabric, engine->placement.seats[rank].node);
}

static inline bool engine_is_foreign(const struct engine *engine, uint32_t rank)
{
    return engine->network.team &&
           network_is_foreign(&engine->network, engine_place_of(engine, rank));
}

static inline double engine_speed(const struct engine *engine, uint32_t rank)
{
    const double *hertz = engine->request->rank_hertz;
    const double *factors = engine->request->rank_speed;
    double speed = hertz
                       ? engine->machine->node.speed / machine_stretch(engine->machine, hertz[rank])
                       : engine->speed;
    return factors ? speed * factors[rank] : speed;
}

// When work that a rank takes up at `start` is done. Noise belongs to the rank's core, so a job
// meets the same interruptions with other jobs as without them.
static inline ps_t engine_finish(const struct engine *engine, uint32_t rank, ps_t start, ps_t work)
{
    if (__builtin_expect(!engine->noise, true)) {
        return ps_add(start, work);
    }
    struct seat seat = engine->placement.seats[rank];
    return interruptions_finish(engine->noise, engine->request->noise_seed,
                                (uint64_t)seat.node << 32 | seat.core, start, work);
}

// The start that lets the work end at that time undisturbed. What a call sets off counts from it.
static inline ps_t engine_late_start(const struct engine *engine, uint32_t rank, ps_t start,
                                     ps_t work)
{
    return engine->noise ? MAX(engine_finish(engine, rank, start, work) - work, start) : start;
}

// Ranks count over all jobs.
struct envelope {
    uint32_t from;
    uint32_t to;
    uint32_t context; // a communicator's point-to-point or collective traffic
    uint32_t tag;
};

static inline uint32_t context_of(uint32_t communicator, bool is_collective)
{
    return communicator << 1 | is_collective;
}

// matching.c: the transfer that this end belongs to; POOL_NONE when memory runs out.
uint32_t matching_pair(struct engine *engine, const struct envelope *envelope,
                       enum handle_kind end);

// transfers.c: these move the poster's clock on. `flags` are an op's.
handle transfer_post(struct engine *engine, ps_t *clock, handle poster, enum handle_kind kind,
                     const struct envelope *envelope, uint64_t bytes, enum pace pace,
                     unsigned flags);
// Ends the request, or returns false and has `waiter` resumed when it can be tried again.
bool transfer_wait(struct engine *engine, ps_t *clock, handle request, handle waiter);
void transfer_forget(struct engine *engine, handle request);
void transfer_act(struct engine *engine, handle request, ps_t time);
void transfer_on_event(struct engine *engine, const struct event *event);

// collectives.c
handle collective_start(struct engine *engine, uint32_t rank, const struct op *op);
bool collective_wait(struct engine *engine, ps_t *clock, handle request, handle waiter);
void collective_resume(struct engine *engine, uint32_t index, ps_t time);

// ranks.c
// Whether the rank has yet to read the question for this receive, and so will answer it later.
bool rank_puts_off(struct engine *engine, uint32_t index, handle receive, ps_t known_at);
void rank_wake_at(struct engine *engine, uint32_t rank, ps_t time);
void rank_run(struct engine *engine, uint32_t index);
// Lets a handshake's end act, or a collective go on: now, or when the rank is next in MPI.
void rank_progress(struct engine *engine, uint32_t index, handle subject);
void rank_mark(struct engine *engine, uint32_t index, enum marker_kind kind, uint16_t call);
void rank_end(struct engine *engine, uint32_t index);

// tasks.c
void tasks_on_wake(struct engine *engine, uint32_t index);
void tasks_on_delivery(struct engine *engine, const struct event *event);
// Once no job is running: ends the ranks that have tasks whose message never came.
void tasks_give_up(struct engine *engine);
void tasks_clear(struct job *job);

// remote.c
void remote_tell_post(struct engine *engine, const struct envelope *envelope, handle request);
void remote_tell_received(struct engine *engine, uint32_t index);
void remote_read_letters(struct engine *engine);

// results.c: false when memory runs out. In a team it takes a round.
bool results_gather(struct engine *engine, struct replay_result *out);

// stuck.c
wattif_status stuck_report(const struct engine *engine, wattif_error *err);

static inline struct transfer_end *engine_end(const struct engine *engine, handle request)
{
    return &engine->transfers.items[handle_index(request)].ends[handle_kind(request)];
}

static inline const struct mpi_costs *costs_of(const struct engine *engine,
                                               const struct transfer_end *end)
{
    return end->has_node_costs ? &engine->node_costs : &engine->costs;
}

#endif
