// SPDX-License-Identifier: BSD-3-Clause
// A workload: one stream of operations for each rank, whatever it was made from.
#ifndef WATTIF_WORKLOAD_WORKLOAD_H
#define WATTIF_WORKLOAD_WORKLOAD_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/clock.h"
#include "base/notes.h"
#include "workload/collective.h"
#include "workload/work_clock.h"

enum { WORKLOAD_MOST_RANKS = 1 << 24, WORKLOAD_MOST_DIMENSIONS = 4 };
#define WORKLOAD_MOST_BYTES (UINT64_C(1) << 44) // in one message

// Work of less than a step's time divided by this still counts as part of that step.
enum { WORKLOAD_SLIVER = 8 };

enum op_kind {
    OP_END,
    OP_NOTHING,
    OP_COMPUTE, // `call` names the region that it ends in, or is 0
    OP_DELAY,   // time in an MPI call that is not modelled
    OP_POLL,    // a call that only lets MPI make progress
    OP_SEND,    // these three start a request
    OP_RECEIVE,
    OP_COLLECTIVE,
    OP_WAIT,    // ends one
    OP_MARKER,  // the begin, or with OP_CLOSES the end, of the region that `call` names
    OP_STRETCH, // follows a call that a T directive may lengthen
    OP_TASKS,   // the rank runs a task graph: see task_graph.h
};

enum op_flags {
    OP_BLOCKING = 1,    // the wait belongs to the same call
    OP_SYNCHRONOUS = 2, // a send that needs its receive, however small
    OP_BUFFERED = 4,    // a send that does not, however large
    OP_FORGOTTEN = 8,   // no wait follows
    OP_CLOSES = 16,
};

struct op {
    uint8_t kind;
    uint8_t flags;
    uint16_t call;    // its name, for workload_ops.name
    uint32_t request; // a slot that the rank reuses after the wait
    union {
        ps_t duration;
        struct {
            uint64_t bytes;
            uint32_t peer; // a rank of the workload, not of the communicator
            uint32_t tag;
            uint32_t communicator;
        } message;
        struct {
            uint64_t detail[2]; // for workload_ops.collective
            uint32_t communicator;
            uint32_t member;
        } collective;
        struct {
            ps_t limit;    // if a call's overhead is at least this,
            ps_t duration; // it takes this long instead
        } stretch;
    };
};

// One rank's part in one collective. Its arrays are reused from call to call.
struct collective_part {
    struct collective_call call;
    const uint32_t *members; // the workload's rank of each member; NULL if they are the same
    uint32_t instance;       // tells it from other collectives under way on the communicator
    // A neighbourhood or intercommunicator collective needs no algorithm: it is the one round
    // below, whose peers are ranks of the workload.
    bool is_listed;
    ARRAY(struct round_message) receives;
    ARRAY(struct round_message) sends;
    ARRAY(uint64_t) sizes; // holds the call's arrays
};

static inline void collective_part_clear(struct collective_part *part)
{
    free(part->receives.items);
    free(part->sends.items);
    free(part->sizes.items);
}

struct rank_times {
    double compute_seconds;
    double mpi_seconds;
};

struct workload;

struct workload_ops {
    // The operation at *position, which starts at 0 and is moved on.
    struct op (*next)(struct workload *workload, uint32_t rank, uint64_t *position);
    // False when memory runs out.
    bool (*collective)(struct workload *workload, const struct op *op, struct collective_part *out);
    // One more than the rank's highest request slot.
    uint32_t (*request_slots)(const struct workload *workload, uint32_t rank);
    const char *(*name)(const struct workload *workload, uint16_t call);
    // Whether reading has failed so far, in which case `next` gave OP_END early.
    wattif_status (*check)(const struct workload *workload, wattif_error *err);
    void (*destroy)(struct workload *workload);
};

struct workload {
    const struct workload_ops *ops;
    // Set if it holds no rank's operations until it is asked to; see workload_hold.
    wattif_status (*hold)(struct workload *workload, const bool *ranks, wattif_error *err);
    char *name;
    uint32_t ranks;
    uint32_t hosts;          // as recorded; 0 if unknown
    const uint32_t *host_of; // for each rank, numbered by first appearance
    // For each rank, or NULL: it took messages in calls that left no record, so no send to it
    // may wait for a receive.
    const bool *hides_receives;
    double recorded_seconds;           // NAN if there was no run
    struct work_clock clock;           // of a trace
    uint64_t operations;               // of all ranks, to tell progress by
    uint64_t first_rank_operations;    // of a trace
    bool is_background;                // it never ends, and runs only as long as the other jobs
    const struct rank_times *recorded; // for each rank, or NULL
    bool is_edited;                    // so it is not quite the program that was recorded
    // The lengths of the grid that its ranks form, the first changing fastest; then zeros.
    uint32_t grid[WORKLOAD_MOST_DIMENSIONS];
};

// Makes the operations of these ranks available, or of all if `ranks` is NULL. Others' may go.
static inline wattif_status workload_hold(struct workload *workload, const bool *ranks,
                                          wattif_error *err)
{
    return workload->hold ? workload->hold(workload, ranks, err) : WATTIF_OK;
}

static inline void workload_destroy(struct workload *workload)
{
    if (workload) {
        workload->ops->destroy(workload);
    }
}

#endif
