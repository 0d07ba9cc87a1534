// SPDX-License-Identifier: BSD-3-Clause
// Follows each request from the call that starts it to the one that ends it, on any thread.
#ifndef WATTIF_PROBE_REQUESTS_H
#define WATTIF_PROBE_REQUESTS_H

#include <mpi.h>

#include "probe/threads.h"

// The records that a request owes the trace. One of kind RECORD_NONE is not written.
struct operation {
    struct spool_record start; // with FLAG_PERSISTENT, written by each MPI_Start instead of at once
    struct spool_record end;   // a receive's is completed from its status
    uint32_t send_half;        // the id of MPI_Isendrecv's send, or 0
    bool ignores_status;
};

// An id that no live request has. Never 0.
uint32_t request_new_id(void);

// Writes the start under a new id, and remembers the end.
void request_post(struct thread *thread, const struct operation *operation,
                  const MPI_Request *handle);
// Remembers the end of an operation whose start has been written.
void request_adopt(const struct thread *thread, const struct operation *operation,
                   const MPI_Request *handle);
void request_forget(const MPI_Request *handle);
void requests_start(struct thread *thread, int length, const MPI_Request *handles);
void requests_expect_cancellation(void);

// Before a wait or test, which overwrites the handles. Replaces MPI_STATUSES_IGNORE in `statuses`,
// unless that is NULL. One of the three functions below must follow.
void requests_watch(struct thread *thread, int length, const MPI_Request *handles,
                    MPI_Status **statuses);
// `indices` says which have ended; NULL means all. Either it or `count` may be MPI_UNDEFINED.
void requests_ended(struct thread *thread, int count, const int *indices,
                    const MPI_Status *statuses);
void requests_failed(struct thread *thread);

static inline void requests_tested(struct thread *thread, bool succeeded, int count,
                                   const int *indices, const MPI_Status *statuses)
{
    requests_ended(thread, thread_polled(thread, succeeded) ? count : 0, indices, statuses);
}

// Gives a receive its true sender, tag and length.
void receive_resolve(struct spool_record *receive, const MPI_Status *status);

#endif
