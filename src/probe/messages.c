// SPDX-License-Identifier: BSD-3-Clause
// Turns the arguments of point-to-point calls into records.
#include "probe/messages.h"

#include "base/map.h"
#include "probe/communicators.h"
#include "probe/requests.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct map matched; // from an MPI_Message to its communicator's number and its request's id

// NULL if there is no message to record.
static inline const struct communicator *carrier(struct thread *thread,
                                                 const struct envelope *envelope)
{
    if (envelope->peer == MPI_PROC_NULL) {
        return NULL;
    }
    static const struct communicator unnamed;
    const struct communicator *communicator =
        threads_are_traced() ? communicator_find(envelope->comm) : &unnamed;
    if (!communicator) {
        thread_unmodelled(thread);
    }
    return communicator;
}

static inline void address(struct spool_record *record, enum spool_kind kind,
                           const struct communicator *communicator, const struct envelope *envelope)
{
    bool is_wildcard = envelope->peer == MPI_ANY_SOURCE || envelope->tag == MPI_ANY_TAG;
    *record = (struct spool_record){.kind = kind,
                                    .flags = is_wildcard ? FLAG_WILDCARD : 0,
                                    .communicator = communicator->number,
                                    .peer = envelope->peer,
                                    .tag = (uint32_t)envelope->tag};
}

static inline void describe(struct spool_record *record, enum spool_kind kind,
                            const struct communicator *communicator,
                            const struct envelope *envelope)
{
    address(record, kind, communicator, envelope);
    record->bytes = bytes_of(envelope->count, envelope->type);
}

void message_send(struct thread *thread, const struct envelope *envelope)
{
    const struct communicator *communicator = carrier(thread, envelope);
    if (communicator) {
        struct spool_record *send = thread_append(thread);
        describe(send, RECORD_SEND, communicator, envelope);
        thread_sent(thread, send->bytes);
    }
}

void message_receive(struct thread *thread, const struct envelope *envelope,
                     const MPI_Status *status)
{
    const struct communicator *communicator = carrier(thread, envelope);
    if (communicator) {
        struct spool_record *receive = thread_append(thread);
        address(receive, RECORD_RECEIVE, communicator, envelope);
        receive_resolve(receive, status);
        thread_received(thread, receive->bytes);
    }
}

void message_post_send(struct thread *thread, const struct envelope *envelope, enum spool_mode mode,
                       uint8_t flags, const MPI_Request *request)
{
    // Only a trace wants to know when it ends.
    if (!threads_are_traced() && !(flags & FLAG_PERSISTENT)) {
        message_send(thread, envelope);
        return;
    }
    struct operation operation = {0};
    const struct communicator *communicator = carrier(thread, envelope);
    if (communicator) {
        describe(&operation.start, RECORD_SEND_START, communicator, envelope);
        operation.start.code = mode;
        operation.end.kind = RECORD_SEND_END;
    }
    operation.start.flags = flags;
    request_post(thread, &operation, request);
}

static inline void describe_receive(struct thread *thread, struct operation *operation,
                                    const struct envelope *envelope)
{
    const struct communicator *communicator = carrier(thread, envelope);
    if (communicator) {
        operation->start.kind = RECORD_RECEIVE_START;
        describe(&operation->end, RECORD_RECEIVE_END, communicator, envelope);
    }
}

void message_post_receive(struct thread *thread, const struct envelope *envelope, uint8_t flags,
                          const MPI_Request *request)
{
    struct operation operation = {.start.flags = flags};
    describe_receive(thread, &operation, envelope);
    request_post(thread, &operation, request);
}

void message_post_both(struct thread *thread, const struct envelope *send,
                       const struct envelope *receive, const MPI_Request *request)
{
    struct operation operation = {0};
    describe_receive(thread, &operation, receive);
#ifdef MPICH
    operation.ignores_status = true; // MPICH 4.0 leaves it empty
#endif
    const struct communicator *communicator = carrier(thread, send);
    if (communicator) {
        struct spool_record *start = thread_append(thread);
        describe(start, RECORD_SEND_START, communicator, send);
        thread_sent(thread, start->bytes);
        operation.send_half = start->request = request_new_id();
    }
    request_post(thread, &operation, request);
}

void message_match(struct thread *thread, const struct envelope *envelope, MPI_Message message)
{
    const struct communicator *communicator = carrier(thread, envelope);
    if (!communicator) {
        return;
    }
    struct spool_record *start = thread_append(thread);
    address(start, RECORD_RECEIVE_START, communicator, envelope);
    start->request = request_new_id();
    uint64_t receive = (uint64_t)start->communicator << 32 | start->request;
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
                                    .request = (uint32_t)*receive};
        map_remove(&matched, (uintptr_t)*message);
    }
    threads_unlock(&lock);
    return end;
}

void message_receive_matched(struct thread *thread, const struct spool_record *taken,
                             const MPI_Status *status)
{
    if (taken->kind != RECORD_NONE) {
        struct spool_record *end = thread_append(thread);
        *end = *taken;
        receive_resolve(end, status);
        thread_received(thread, end->bytes);
    }
}
