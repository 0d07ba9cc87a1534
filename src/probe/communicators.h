// SPDX-License-Identifier: BSD-3-Clause
// What the probe knows of each communicator, and a name for it on which all members agree.
#ifndef WATTIF_PROBE_COMMUNICATORS_H
#define WATTIF_PROBE_COMMUNICATORS_H

#include <mpi.h>
#include <stdbool.h>

#include "record/spool.h"

struct neighbours {
    int source_count;
    int destination_count;
    int ranks[]; // the sources, then the destinations; some may be MPI_PROC_NULL
};

struct communicator {
    uint32_t number; // in this rank's file
    int rank;
    int size;
    int peer_count;  // the size of the remote group, if there is one
    bool is_foreign; // it has members outside MPI_COMM_WORLD
    struct spool_communicator identity;
    struct neighbours *neighbours; // NULL until asked for
};

void communicators_start(void);

// Valid until the program frees the handle. NULL if traffic on it cannot be recorded.
struct communicator *communicator_find(MPI_Comm handle);
// NULL when memory runs out.
const struct neighbours *communicator_neighbours(struct communicator *communicator,
                                                 MPI_Comm handle);

// These name a new communicator, and accept MPI_COMM_NULL. `tag` tells apart those that threads may
// create at the same time from one parent.
void communicator_adopt(MPI_Comm parent, uint64_t tag, MPI_Comm created);
void communicator_duplicate(MPI_Comm parent, MPI_Comm created);

static inline void communicator_derive(MPI_Comm parent, MPI_Comm created)
{
    communicator_adopt(parent, 0, created);
}

// Call before MPI frees it: afterwards another thread may be given the same handle.
void communicator_forget(const MPI_Comm *handle);

#endif
