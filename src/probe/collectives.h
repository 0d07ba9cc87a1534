// SPDX-License-Identifier: BSD-3-Clause
// Records of collective calls.
#ifndef WATTIF_PROBE_COLLECTIVES_H
#define WATTIF_PROBE_COLLECTIVES_H

#include <mpi.h>

#include "probe/threads.h"

// One side's arguments as the program passed them. Those that MPI ignores may hold anything.
struct blocks {
    MPI_Count count;
    const void *counts; // one for each peer, or NULL
    bool large;         // they are MPI_Count, not int
    MPI_Datatype type;
    const MPI_Datatype *types; // one for each peer, or NULL
};

struct collective {
    MPI_Comm comm;
    enum spool_operation operation;
    struct blocks send;
    struct blocks receive;
    int root;
    bool in_place;
    bool among_neighbours;
};

// `request` is NULL for a blocking call.
void collective_record(struct thread *thread, const struct collective *call,
                       const MPI_Request *request);

#endif
