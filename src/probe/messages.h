// SPDX-License-Identifier: BSD-3-Clause
// Records of point-to-point calls.
#ifndef WATTIF_PROBE_MESSAGES_H
#define WATTIF_PROBE_MESSAGES_H

#include <mpi.h>

#include "probe/threads.h"

struct envelope {
    MPI_Count count;
    MPI_Datatype type;
    int peer;
    int tag;
    MPI_Comm comm;
};

static inline uint64_t bytes_of(MPI_Count count, MPI_Datatype type)
{
    // Programs pass anything as the type of nothing.
    MPI_Count size = 0;
    if (count > 0) {
        PMPI_Type_size_x(type, &size);
    }
    return (uint64_t)count * (uint64_t)size;
}

void message_send(struct thread *thread, const struct envelope *envelope);
void message_receive(struct thread *thread, const struct envelope *envelope,
                     const MPI_Status *status);

// `flags` is FLAG_PERSISTENT or 0.
void message_post_send(struct thread *thread, const struct envelope *envelope, enum spool_mode mode,
                       uint8_t flags, const MPI_Request *request);
void message_post_receive(struct thread *thread, const struct envelope *envelope, uint8_t flags,
                          const MPI_Request *request);
void message_post_both(struct thread *thread, const struct envelope *send,
                       const struct envelope *receive, const MPI_Request *request);

// A matched probe starts a receive. Taking the message yields the record that ends it.
void message_match(struct thread *thread, const struct envelope *envelope, MPI_Message message);
struct spool_record message_take(const MPI_Message *message);
void message_receive_matched(struct thread *thread, const struct spool_record *taken,
                             const MPI_Status *status);

#endif
