// SPDX-License-Identifier: BSD-3-Clause
// Writes the operations that start and end messages and collectives.
#include "workload/otf2/requests.h"

#include <inttypes.h>

#include "workload/otf2/computing.h"

// No record says which request MPI_Request_free ended. After this many such calls, sends that
// have stayed open for as many requests count as freed, or they would fill the memory.
enum { FREES_PER_SWEEP = 8192 };

// EZTrace writes MPI_PROC_NULL as it is: -1 or -2.
static const uint32_t FIRST_NULL_PEER = UINT32_MAX - 1;

static void rewrite(struct translator *translator, uint64_t address, const struct op *op)
{
    if (translator->held[translator->rank]) {
        spill_write(translator->ops, address, op, sizeof *op);
    }
}

static bool find_communicator(struct translator *translator, const struct record *record,
                              uint32_t *out)
{
    const uint64_t *index =
        map_find(&translator->definitions->communicator_at, record->communicator);
    if (!index) {
        wattif_error err;
        error_format(&err, "it uses communicator %u, which is not defined", record->communicator);
        translator_refuse(translator, WATTIF_EINPUT, &err);
    }
    *out = index ? (uint32_t)*index : 0;
    return index != NULL;
}

// Makes `op` a send or a receive, or leaves it as OP_NOTHING.
static void describe_message(struct translator *translator, const struct record *record,
                             enum op_kind kind, struct op *op)
{
    uint32_t communicator = 0;
    if (record->peer >= FIRST_NULL_PEER || !find_communicator(translator, record, &communicator)) {
        return;
    }
    uint32_t peer =
        communicator_resolve(translator->definitions, communicator, translator->rank, record->peer);
    if (peer == NO_RANK || record->bytes > WORKLOAD_MOST_BYTES) {
        wattif_error err;
        error_format(&err,
                     "it has a message of %" PRIu64 " bytes with peer %u, who is not in the "
                     "communicator, or that is over the limit of 16 TiB",
                     record->bytes, record->peer);
        translator_refuse(translator, WATTIF_EINPUT, &err);
        return;
    }
    op->kind = kind;
    op->flags |= kind == OP_SEND ? record->called.send_flags : 0;
    op->message.bytes = edits_size(translator->edits, record->bytes);
    op->message.peer = peer;
    op->message.tag = record->tag;
    op->message.communicator = communicator;
    if (kind == OP_SEND) {
        translator->facts[peer].messages_ahead++;
    } else {
        translator->facts[translator->rank].messages_ahead--;
    }
}

static void number_collectives(struct translator *translator)
{
    while (translator->unnumbered) {
        uint32_t index = QUEUE_FIRST(translator->started, translator->unnumbered);
        struct started_collective *first = &translator->started.items[index];
        if (!first->is_described && !first->is_dropped) {
            return;
        }
        if (!first->is_dropped &&
            find_communicator(translator, &first->record, &first->op.collective.communicator)) {
            wattif_error err;
            wattif_status status =
                collective_store_add(translator->collectives, translator->rank, &first->record,
                                     &first->sizes, first->is_neighbourhood, &first->op, &err);
            translator_refuse(translator, status, &err);
            rewrite(translator, first->address, &first->op);
        }
        peer_sizes_clear(&first->sizes);
        QUEUE_DROP_FIRST(translator->started, translator->unnumbered);
        POOL_GIVE(translator->started, index);
    }
}

// Without a description, the collective is dropped.
static void settle_collective(struct translator *translator, const struct open_request *request,
                              const struct record *description)
{
    struct started_collective *started = &translator->started.items[request->op.collective.member];
    started->is_dropped = !description;
    started->is_described = true;
    if (description) {
        started->record = *description;
    }
    number_collectives(translator);
}

static bool queue_collective(struct translator *translator, struct thread_state *thread,
                             struct open_request *request)
{
    uint32_t index = POOL_TAKE(translator->started);
    translator_need_memory(translator, index);
    if (!index) {
        return false;
    }
    translator->started.items[index] = (struct started_collective){
        .is_neighbourhood = thread->call.called.class == CALL_NEIGHBOURS,
        .address = request->address,
        .op = request->op,
        .sizes = thread->sizes,
    };
    thread->sizes = (struct peer_sizes){0};
    QUEUE_APPEND(translator->started, translator->unnumbered, index);
    // The request's own copy of the operation is never written, so it can hold the link.
    request->op.collective.member = index;
    return true;
}

// Ends a request that the trace does not complete.
static void abandon(struct translator *translator, uint32_t index, bool was_cancelled)
{
    struct open_request *request = &translator->requests.items[index];
    if (request->kind == RECORD_ICOLLECTIVE) {
        settle_collective(translator, request, NULL);
    } else if (request->op.kind == OP_SEND) {
        translator->facts[request->op.message.peer].messages_ahead -= was_cancelled;
        request->op.kind = was_cancelled ? OP_NOTHING : OP_SEND;
        request->op.flags |= OP_FORGOTTEN;
        rewrite(translator, request->address, &request->op);
    } else if (request->kind == RECORD_IRECV && !was_cancelled) {
        translator->unfinished_receives++;
        translator->facts[translator->rank].lost_receives = true;
    }
    POOL_GIVE(translator->requests, index);
}

static uint32_t take_request(struct translator *translator, uint64_t id)
{
    const uint64_t *found = map_find(&translator->request_at, id);
    if (!found) {
        return POOL_NONE;
    }
    uint32_t index = (uint32_t)*found;
    map_remove(&translator->request_at, id);
    return index;
}

void requests_note_free(struct translator *translator)
{
    if (++translator->requests_freed % FREES_PER_SWEEP != 0 ||
        translator->request_at.count <= FREES_PER_SWEEP) {
        return;
    }
    for (uint32_t index = 1; index <= translator->requests.last; index++) {
        const struct open_request *request = &translator->requests.items[index];
        const uint64_t *open = map_find(&translator->request_at, request->id);
        if (open && *open == index && request->kind == RECORD_ISEND &&
            translator->requests_started - request->serial > FREES_PER_SWEEP) {
            abandon(translator, take_request(translator, request->id), false);
        }
    }
}

static bool is_modelled_collective(const struct translator *translator,
                                   const struct thread_state *thread, const struct record *record)
{
    enum call_class class = thread->call.called.class;
    if (class == CALL_NEIGHBOURS) {
        return translator->collectives->lists_peer_sizes;
    }
    return record->operation < OTF2_COLLECTIVE_OP_CREATE_HANDLE ||
           (record->operation == OTF2_COLLECTIVE_OP_CREATE_HANDLE && class == CALL_CREATE);
}

void requests_start(struct translator *translator, struct thread_state *thread,
                    const struct record *record)
{
    bool is_blocking = record->kind <= RECORD_COLLECTIVE;
    bool is_collective = record->kind == RECORD_COLLECTIVE || record->kind == RECORD_ICOLLECTIVE;
    if (is_collective && !is_modelled_collective(translator, thread, record)) {
        return;
    }
    uint32_t index = is_blocking ? POOL_NONE : take_request(translator, record->request);
    if (index) {
        abandon(translator, index, false);
    }
    index = POOL_TAKE(translator->requests);
    translator_need_memory(translator, index);
    if (!index) {
        return;
    }
    struct open_request *request = &translator->requests.items[index];
    request->kind = record->kind;
    request->id = record->request;
    request->serial = translator->requests_started++;
    request->op = (struct op){.kind = OP_NOTHING,
                              .flags = is_blocking ? OP_BLOCKING : 0,
                              .call = thread->call.call,
                              .request = index - 1,
                              .collective = {{0, 0}, 0, 0}};
    if (record->kind == RECORD_SEND || record->kind == RECORD_ISEND) {
        describe_message(translator, record, OP_SEND, &request->op);
    } else if (record->kind == RECORD_RECEIVE) {
        describe_message(translator, record, OP_RECEIVE, &request->op);
    }
    request->address = translator_append(translator, request->op);
    if (is_collective && !queue_collective(translator, thread, request)) {
        return;
    }
    if (record->kind == RECORD_COLLECTIVE) {
        settle_collective(translator, request, record);
    }
    if (is_blocking) {
        QUEUE_APPEND(translator->requests, thread->blocking, index);
    } else {
        translator_need_memory(translator,
                               map_put(&translator->request_at, record->request, index));
    }
    if (!is_blocking && !is_collective) {
        computing_after_message(translator);
    }
    thread->is_modelled = true;
}

static void wait_for(struct translator *translator, struct thread_state *thread, uint32_t index)
{
    translator_append(
        translator, (struct op){.kind = OP_WAIT, .call = thread->call.call, .request = index - 1});
    uint8_t kind = translator->requests.items[index].kind;
    if (kind != RECORD_COLLECTIVE && kind != RECORD_ICOLLECTIVE) {
        computing_after_message(translator);
    }
    POOL_GIVE(translator->requests, index);
    thread->is_modelled = true;
}

void requests_complete(struct translator *translator, struct thread_state *thread,
                       const struct record *record)
{
    uint32_t index = take_request(translator, record->request);
    if (!index) {
        // Recording was off when it was posted, so it is posted now.
        if (record->kind == RECORD_IRECV_DONE) {
            struct record receive = *record;
            receive.kind = RECORD_RECEIVE;
            requests_start(translator, thread, &receive);
        }
        return;
    }
    struct open_request *request = &translator->requests.items[index];
    if (record->kind == RECORD_IRECV_DONE && request->kind == RECORD_IRECV) {
        describe_message(translator, record, OP_RECEIVE, &request->op);
        rewrite(translator, request->address, &request->op);
    } else if (record->kind == RECORD_ICOLLECTIVE_DONE && request->kind == RECORD_ICOLLECTIVE) {
        settle_collective(translator, request, record);
    } else if (record->kind != RECORD_ISEND_DONE || request->kind != RECORD_ISEND) {
        abandon(translator, index, record->kind == RECORD_CANCELLED);
        return;
    }
    wait_for(translator, thread, index);
}

void requests_end_call(struct translator *translator, struct thread_state *thread)
{
    while (thread->blocking) {
        uint32_t index = QUEUE_FIRST(translator->requests, thread->blocking);
        QUEUE_DROP_FIRST(translator->requests, thread->blocking);
        wait_for(translator, thread, index);
    }
}

void requests_abandon_all(struct translator *translator)
{
    for (size_t i = 0; i < translator->request_at.capacity; i++) {
        if (translator->request_at.entries[i].used) {
            abandon(translator, (uint32_t)translator->request_at.entries[i].value, false);
        }
    }
    map_clear(&translator->request_at);
}
