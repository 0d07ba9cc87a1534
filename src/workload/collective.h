// SPDX-License-Identifier: BSD-3-Clause
// Collectives as messages: which algorithm an MPI library picks, and what one member sends and
// receives in each of its rounds.
#ifndef WATTIF_WORKLOAD_COLLECTIVE_H
#define WATTIF_WORKLOAD_COLLECTIVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum collective_kind {
    COLLECTIVE_BARRIER,
    COLLECTIVE_BCAST,
    COLLECTIVE_GATHER,
    COLLECTIVE_GATHERV,
    COLLECTIVE_SCATTER,
    COLLECTIVE_SCATTERV,
    COLLECTIVE_ALLGATHER,
    COLLECTIVE_ALLGATHERV,
    COLLECTIVE_ALLTOALL,
    COLLECTIVE_ALLTOALLV,
    COLLECTIVE_ALLTOALLW,
    COLLECTIVE_REDUCE,
    COLLECTIVE_ALLREDUCE,
    COLLECTIVE_REDUCE_SCATTER,
    COLLECTIVE_REDUCE_SCATTER_BLOCK,
    COLLECTIVE_SCAN,
    COLLECTIVE_EXSCAN,
    COLLECTIVE_KINDS,
};

// One member's view of one collective. Ranks count within the communicator.
struct collective_call {
    enum collective_kind kind;
    bool nonblocking;
    uint32_t size;
    uint32_t rank;
    uint32_t root; // 0 if the kind has none

    // count x type size as the program passed them. Unused by the kinds below.
    uint64_t block_bytes;

    // Gatherv, Scatterv, Allgatherv, Reduce_scatter: offsets[i] is the sum of the blocks of the
    // members before i, for i from 0 to size. All members see the same array.
    const uint64_t *offsets;

    // Alltoallv, Alltoallw: what this member sends to, and receives from, each member.
    const uint64_t *bytes_to;
    const uint64_t *bytes_from;
};

// How a round's messages are timed. Only the `tracer` set uses any but the first.
enum pace { PACE_MPI, PACE_TREE_DOWN, PACE_TREE_UP, PACE_STEP, PACE_BATCH, PACE_SCATTER, PACES };

struct round_message {
    uint32_t peer;
    uint64_t bytes;
};

// The member posts the receives, then the sends, then waits for all of them. Messages between
// two members match in the order posted, and both ends give the same size. None goes to oneself.
struct round {
    struct round_message *receives; // the caller provides room for `size` of each
    struct round_message *sends;
    uint32_t receive_count;
    uint32_t send_count;
    uint64_t reduced_bytes; // combined by the reduction's operator once the messages are in
    enum pace pace;
    uint32_t overheads; // MPI call overheads spent after the round
};

struct collective_plan;

struct collective_algorithm {
    const char *name;
    // Adds round `index` to an empty `round`, which may stay empty. False when there is none.
    bool (*round)(const struct collective_plan *plan, const struct collective_call *call,
                  uint32_t index, struct round *round);
};

struct collective_plan {
    const struct collective_algorithm *algorithm;
    uint64_t segment_bytes; // pipelined algorithms; 0 sends the whole
    uint32_t width;         // a tree's fan-out, or how many peers are served at once
};

struct collective_set {
    const char *name;
    // Every member of a call gets the same plan.
    struct collective_plan (*choose)(const struct collective_call *call);
};

extern const struct collective_set mpich_collectives;
extern const struct collective_set openmpi_collectives;
extern const struct collective_set tracer_collectives;

static inline void round_send(struct round *round, uint32_t peer, uint64_t bytes)
{
    round->sends[round->send_count++] = (struct round_message){peer, bytes};
}

static inline void round_receive(struct round *round, uint32_t peer, uint64_t bytes)
{
    round->receives[round->receive_count++] = (struct round_message){peer, bytes};
}

// Empties `round` and fills it with round `index`. Keeps no state and allocates nothing.
static inline bool collective_round(const struct collective_plan *plan,
                                    const struct collective_call *call, uint32_t index,
                                    struct round *round)
{
    *round = (struct round){.receives = round->receives, .sends = round->sends};
    return call->size > 1 && plan->algorithm->round(plan, call, index, round);
}

static inline bool has_offsets(enum collective_kind kind)
{
    return kind == COLLECTIVE_GATHERV || kind == COLLECTIVE_SCATTERV ||
           kind == COLLECTIVE_ALLGATHERV || kind == COLLECTIVE_REDUCE_SCATTER;
}

static inline bool has_peer_sizes(enum collective_kind kind)
{
    return kind == COLLECTIVE_ALLTOALLV || kind == COLLECTIVE_ALLTOALLW;
}

#endif
