// SPDX-License-Identifier: BSD-3-Clause
// Turns a rank's records into its operations.
#ifndef WATTIF_WORKLOAD_OTF2_TRANSLATOR_H
#define WATTIF_WORKLOAD_OTF2_TRANSLATOR_H

// The records of a rank's threads come merged by time, which is an order that really happened
// and so cannot deadlock. A blocking call becomes a start at its ENTER and a wait at its LEAVE.

#include "base/pool.h"
#include "workload/edits.h"
#include "workload/otf2/collectives.h"

struct rank_facts {
    uint64_t first_op; // addresses in `ops`
    uint64_t end_op;
    uint64_t loop_first_op; // of its TRACER_Loop region
    uint64_t loop_end_op;   // 0 if it has none
    uint64_t compute_ticks;
    uint64_t mpi_ticks;
    uint32_t request_slots;
    bool lost_receives;     // it has calls that took a message without a record of it
    int64_t messages_ahead; // sent to it, less those it received
};

// A request under way. Its index, less one, is its slot.
struct open_request {
    uint32_t next;
    uint8_t kind; // the record that started it
    uint64_t id;
    uint64_t serial; // among the rank's requests
    uint64_t address;
    struct op op;
};

// Collectives are numbered in the order they start, but a non-blocking one is described only at
// its end. So it waits in a queue, and those after it wait too.
struct started_collective {
    uint32_t next;
    bool is_described;
    bool is_neighbourhood;
    bool is_dropped;
    uint64_t address;
    struct op op;
    struct record record;
    struct peer_sizes sizes;
};

struct thread_state {
    struct record call; // the ENTER
    uint64_t spent_ticks;
    double worked_ticks; // the rank's, when its last call ended
    bool is_modelled;
    uint32_t blocking; // a queue of the call's requests
    struct peer_sizes sizes;
};

struct translator {
    // The caller sets these and zeroes the rest.
    const struct definitions *definitions;
    const struct job_edits *edits;
    struct collective_store *collectives;
    struct spill *ops;
    const bool *held; // whose operations are written; the others' only take addresses
    struct rank_facts *facts;
    double ticks_per_work; // 0 if the time between calls is the computing

    // Sums over the ranks.
    uint64_t compute_ticks;
    uint64_t mpi_ticks;
    uint64_t unmodelled_ticks;
    uint64_t paused_ticks;
    uint64_t unfinished_receives;
    uint64_t bare_exchanges;
    wattif_status status; // the first reason why the trace cannot be replayed
    wattif_error problem;

    // The rank under way.
    uint32_t rank;
    uint64_t now;
    uint64_t earlier_mpi_ticks; // of the ranks before it
    double worked_ticks;
    uint64_t unwritten_compute_ticks; // of the task under way
    uint64_t ended_task_ticks;        // of the unwritten ones before it
    ps_t unwritten_ps;                // those, after the edits
    uint16_t computed_in;             // the region that they ended in
    uint32_t loop_depth;
    bool has_entered;
    bool has_begun;
    bool has_ended;
    bool is_paused;
    bool has_just_polled;
    uint32_t flushing_threads;
    ARRAY(struct thread_state) threads;
    POOL(struct open_request) requests;
    struct map request_at;
    uint64_t requests_started;
    uint64_t requests_freed;
    POOL(struct started_collective) started;
    uint32_t unnumbered;
};

void translator_begin_rank(struct translator *translator, uint32_t rank, size_t threads);
void translator_feed(struct translator *translator, size_t thread, const struct record *record);
void translator_end_rank(struct translator *translator);
void translator_clear(struct translator *translator);

// Keeps the first cause why the trace cannot be replayed. WATTIF_OK changes nothing.
void translator_refuse(struct translator *translator, wattif_status status,
                       const wattif_error *cause);

static inline void translator_need_memory(struct translator *translator, bool had_it)
{
    if (!had_it) {
        wattif_error err;
        translator_refuse(translator, error_no_memory(&err), &err);
    }
}

// Where the next operation goes.
static inline uint64_t translator_address(const struct translator *translator)
{
    return spill_allocate(translator->ops, 0);
}

static inline uint64_t translator_append(struct translator *translator, struct op op)
{
    return translator->held[translator->rank] ? spill_append(translator->ops, &op, sizeof op)
                                              : spill_allocate(translator->ops, sizeof op);
}

static inline ps_t translator_time(const struct translator *translator, uint64_t ticks)
{
    return ps_round((double)ticks * (PS_PER_S / (double)translator->definitions->ticks_per_second));
}

#endif
