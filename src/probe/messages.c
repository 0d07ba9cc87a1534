// SPDX-License-Identifier: BSD-3-Clause
// Turns the arguments of point-to-point calls into records.
#include "probe/messages.h"

#include "base/map.h"
#include "probe/communicators.h"
#include "probe/requests.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct map matched; // from an MPI_Message to its communicator's number and its request's id

// Of kind RECORD_NONE if there is no message to record.
static inline struct spool_record address(struct thread *thread, enum spool_kind kind,
                                          const struct envelope *envelope)
{
    if (envelope->peer == MPI_PROC_NULL) {
        return (struct spool_record){0};
    }
    const struct communicator *communicator = communicator_find(envelope->comm);
    if (!communicator) {
        thread_unmodelled(thread);
        return (struct spool_record){0};
    }
    bool is_wildcard = envelope->peer == MPI_ANY_SOURCE || envelope->tag == MPI_ANY_TAG;
    return (struct spool_record){.kind = kind,
                                 .flags = is_wildcard ? FLAG_WILDCARD : 0,
                                 .communicator = communicator->number,
                                 .peer = envelope->peer,
                                 .tag = (uint32_t)envelope->tag};
}

static inline struct spool_record describe(struct thread *thread, enum spool_kind kind,
                                           const struct envelope *envelope)
{
    struct spool_record record = address(thread, kind, envelope);
    if (record.kind != RECORD_NONE) {
        record.bytes = bytes_of(envelope->count, envelope->type);
    }
    return record;
}

void message_send(struct thread *thread, const struct envelope *envelope)
{
    struct spool_record record = describe(thread, RECORD_SEND, envelope);
    if (record.kind != RECORD_NONE) {
        thread_write(thread, record);
    }
}

void message_receive(struct thread *thread, const struct envelope *envelope,
                     const MPI_Status *status)
{
    request_write_end(thread, address(thread, RECORD_RECEIVE, envelope), status);
}

void message_post_send(struct thread *thread, const struct envelope *envelope, enum spool_mode mode,
                       uint8_t flags, const MPI_Request *request)
{
    struct operation operation = {.start = describe(thread, RECORD_SEND_START, envelope)};
    operation.start.code = mode;
    operation.start.flags = flags;
    operation.end.kind = operation.start.kind ? RECORD_SEND_END : RECORD_NONE;
    request_post(thread, &operation, request);
}

static struct operation describe_receive(struct thread *thread, const struct envelope *envelope)
{
    struct operation operation = {.end = describe(thread, RECORD_RECEIVE_END, envelope)};
    operation.start.kind = operation.end.kind ? RECORD_RECEIVE_START : RECORD_NONE;
    return operation;
}

void message_post_receive(struct thread *thread, const struct envelope *envelope, uint8_t flags,
                          const MPI_Request *request)
{
    struct operation operation = describe_receive(thread, envelope);
    operation.start.flags = flags;
    request_post(thread, &operation, request);
}

void message_post_both(struct thread *thread, const struct envelope *send,
                       const struct envelope *receive, const MPI_Request *request)
{
    struct operation operation = describe_receive(thread, receive);
#ifdef MPICH
    operation.ignores_status = true; // MPICH 4.0 leaves it empty
#endif
    struct spool_record start = describe(thread, RECORD_SEND_START, send);
    if (start.kind != RECORD_NONE) {
        operation.send_half = start.request = request_new_id();
        thread_write(thread, start);
    }
    request_post(thread, &operation, request);
}

void message_match(struct thread *thread, const struct envelope *envelope, MPI_Message message)
{
    struct spool_record start = address(thread, RECORD_RECEIVE_START, envelope);
    if (start.kind == RECORD_NONE) {
        return;
    }
    start.request = request_new_id();
    thread_write(thread, start);
    uint64_t receive = (uint64_t)start.communicator << 32 | start.request;
    threads_lock(&lock);
    if (!map_put(&matched, (uintptr_t)message, receive)) {
        output_no_memory();
    }
    threads_unlock(&lock);
}

struct spool_record message_take(const MPI_Message *message)
{
    struct spool_record end = {0};
    threads_lock(&lock);
    const uint64_t *receive = message ? map_find(&matched, (uintptr_t)*message) : NULL;
    if (receive) {
        end = (struct spool_record){.kind = RECORD_RECEIVE_END,
                                    .communicator = (uint32_t)(*receive >> 32),
                                    .peer = MPI_ANY_SOURCE,
                                    .request = (uint32_t)*receive};
        map_remove(&matched, (uintptr_t)*message);
    }
    threads_unlock(&lock);
    return end;
}
