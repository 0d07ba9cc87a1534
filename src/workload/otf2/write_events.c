// SPDX-License-Identifier: BSD-3-Clause
// Turns a thread's spool records into OTF2 events.
#include <string.h>

#include "base/random.h"
#include "workload/otf2/dialect.h"
#include "workload/otf2/write_private.h"

static const OTF2_CollectiveOp operations[OP_COUNT] = {
#define SAME(name) [OP_##name] = OTF2_COLLECTIVE_OP_##name
    SAME(BARRIER),   SAME(BCAST),          SAME(GATHER),
    SAME(GATHERV),   SAME(SCATTER),        SAME(SCATTERV),
    SAME(ALLGATHER), SAME(ALLGATHERV),     SAME(ALLTOALL),
    SAME(ALLTOALLV), SAME(ALLTOALLW),      SAME(ALLREDUCE),
    SAME(REDUCE),    SAME(REDUCE_SCATTER), SAME(REDUCE_SCATTER_BLOCK),
    SAME(SCAN),      SAME(EXSCAN),         SAME(CREATE_HANDLE),
};

static const uint8_t send_modes[MODE_COUNT] = {
    [MODE_STANDARD] = DIALECT_STANDARD,
    [MODE_SYNCHRONOUS] = DIALECT_SYNCHRONOUS,
    [MODE_BUFFERED] = DIALECT_BUFFERED,
    [MODE_READY] = DIALECT_READY,
};

_Static_assert((uint32_t)ROOT_NONE == OTF2_COLLECTIVE_ROOT_NONE &&
                   (uint32_t)ROOT_SELF == OTF2_COLLECTIVE_ROOT_SELF &&
                   (uint32_t)ROOT_THIS_GROUP == OTF2_COLLECTIVE_ROOT_THIS_GROUP,
               "roots are written as they are");

// The counters of two cores may differ by a few ticks, and OTF2 refuses to go back in time.
static uint64_t time_ns(const struct event_stream *stream, uint64_t ticks, uint64_t earliest_ns)
{
    int64_t ns = timeline_ns(stream->clock, ticks);
    return (uint64_t)MAX(ns, (int64_t)earliest_ns);
}

static OTF2_RegionRef define_region(struct writer *writer, const struct spool_function *function)
{
    uint64_t name = hash_text(1, function->name);
    const uint64_t *known = map_find(&writer->region_by_name, name);
    if (known) {
        return (OTF2_RegionRef)*known;
    }
    size_t region = writer->regions.count;
    struct written_region written = {.role = function->role};
    memcpy(written.name, function->name, sizeof function->name);
    writer->is_out_of_memory |=
        !ARRAY_PUSH(writer->regions, written) || !map_put(&writer->region_by_name, name, region);
    return (OTF2_RegionRef)region;
}

static void count_call(const struct event_stream *stream)
{
    struct archive_summary *summary = stream->writer->summary;
    uint8_t role = stream->names->functions.items[stream->call.code].role;
    summary->calls += MAX(stream->call.polls, 1);
    if (role == ROLE_STARTUP || role == ROLE_SHUTDOWN) {
        return;
    }
    uint64_t spent_ns = stream->leave_ns - stream->enter_ns;
    summary->mpi_ns += spent_ns;
    if (role >= ROLE_ONE_SIDED || stream->is_unmodelled) {
        summary->unmodelled_ns[role >= ROLE_ONE_SIDED ? role : ROLE_OTHER] += spent_ns;
    }
}

static void leave(struct event_stream *stream)
{
    struct writer *writer = stream->writer;
    if (!stream->has_call) {
        return;
    }
    OTF2_AttributeList *attributes = NULL;
    if (stream->call.polls > 1) {
        attributes = writer->attributes;
        writer_check(writer,
                     OTF2_AttributeList_AddUint64(attributes, ATTRIBUTE_POLLS, stream->call.polls));
    }
    writer_check(writer, OTF2_EvtWriter_Leave(stream->events, attributes, stream->leave_ns,
                                              stream->names->regions.items[stream->call.code]));
    count_call(stream);
    writer->end_ns = MAX(writer->end_ns, stream->leave_ns);
    stream->has_call = false;
}

void stream_finish(struct event_stream *stream)
{
    leave(stream);
    stream_end_visits(stream, 0);
}

void stream_advance(struct event_stream *stream, uint64_t ticks)
{
    leave(stream);
    uint64_t now_ns = stream->leave_ns;
    if (stream->pause.until) {
        uint64_t from_ns = time_ns(stream, stream->pause.from, now_ns);
        stream->stretch.wall_ns += from_ns - now_ns;
        now_ns = time_ns(stream, stream->pause.until, from_ns);
        writer_check(stream->writer,
                     OTF2_EvtWriter_BufferFlush(stream->events, NULL, from_ns, now_ns));
        stream->pause = (struct spool_interval){0};
    }
    stream->leave_ns = time_ns(stream, ticks, now_ns);
    stream->stretch.wall_ns += stream->leave_ns - now_ns;
}

static bool enter(struct event_stream *stream, const struct spool_record *call)
{
    struct writer *writer = stream->writer;
    if (call->code >= stream->names->functions.count) {
        return false;
    }
    stream_advance(stream, call->time.from);
    if (stream->names->functions.items[call->code].role == ROLE_SHUTDOWN) {
        stream_end_visits(stream, 0);
    }
    OTF2_RegionRef *region = &stream->names->regions.items[call->code];
    if (*region == OTF2_UNDEFINED_REGION) {
        *region = define_region(writer, &stream->names->functions.items[call->code]);
    }
    stream->has_call = true;
    stream->is_unmodelled = false;
    stream->call = *call;
    stream->enter_ns = stream->leave_ns;
    stream->leave_ns = time_ns(stream, call->time.until, stream->enter_ns);
    stream->now_ns = stream->enter_ns;
    OTF2_AttributeList *attributes = stream_work_attributes(stream, true);
    stream->stretch = (struct stretch){0};
    writer_check(writer,
                 OTF2_EvtWriter_Enter(stream->events, attributes, stream->enter_ns, *region));
    return true;
}

static OTF2_AttributeList *attributes_of(struct writer *writer, const struct spool_record *record)
{
    OTF2_AttributeList *list = writer->attributes;
    if (record->kind == RECORD_BYTES_TO || record->kind == RECORD_BYTES_FROM) {
        writer_check(writer,
                     OTF2_AttributeList_AddUint32(list, ATTRIBUTE_PEER, (uint32_t)record->peer));
    } else if (record->flags & FLAG_IN_PLACE) {
        writer_check(writer, OTF2_AttributeList_AddUint8(list, ATTRIBUTE_IN_PLACE, 1));
    } else if (record->flags & FLAG_WILDCARD) {
        writer_check(writer, OTF2_AttributeList_AddUint8(list, ATTRIBUTE_WILDCARD, 1));
    } else if (record->flags & FLAG_PERSISTENT && record->kind == RECORD_SEND_START) {
        writer_check(writer, OTF2_AttributeList_AddUint8(list, ATTRIBUTE_SEND_MODE,
                                                         send_modes[record->code % MODE_COUNT]));
    } else {
        return NULL;
    }
    return list;
}

// What starts something is dated at the call's Enter, and what ends something at its Leave.
static OTF2_ErrorCode write_event(struct event_stream *stream, const struct spool_record *record)
{
    OTF2_EvtWriter *to = stream->events;
    OTF2_AttributeList *with = attributes_of(stream->writer, record);
    OTF2_CommRef comm = stream->names->communicators.items[record->communicator];
    uint32_t peer = (uint32_t)record->peer;
    uint64_t at = stream->now_ns;
    switch (record->kind) {
    case RECORD_SEND:
        return OTF2_EvtWriter_MpiSend(to, with, at, peer, comm, record->tag, record->bytes);
    case RECORD_SEND_START:
        return OTF2_EvtWriter_MpiIsend(to, with, at, peer, comm, record->tag, record->bytes,
                                       record->request);
    case RECORD_RECEIVE_START:
        return OTF2_EvtWriter_MpiIrecvRequest(to, with, at, record->request);
    case RECORD_COLLECTIVE_ENTER:
        return OTF2_EvtWriter_MpiCollectiveBegin(to, with, at);
    case RECORD_COLLECTIVE_START:
        return OTF2_EvtWriter_NonBlockingCollectiveRequest(to, with, at, record->request);
    case RECORD_BYTES_TO:
        return OTF2_EvtWriter_ParameterUnsignedInt(to, with, at, PARAMETER_BYTES_TO, record->bytes);
    case RECORD_BYTES_FROM:
        return OTF2_EvtWriter_ParameterUnsignedInt(to, with, at, PARAMETER_BYTES_FROM,
                                                   record->bytes);
    default:
        break;
    }
    at = stream->now_ns = stream->leave_ns;
    OTF2_CollectiveOp operation = operations[record->code % OP_COUNT];
    switch (record->kind) {
    case RECORD_RECEIVE:
        return OTF2_EvtWriter_MpiRecv(to, with, at, peer, comm, record->tag, record->bytes);
    case RECORD_SEND_END:
        return OTF2_EvtWriter_MpiIsendComplete(to, with, at, record->request);
    case RECORD_RECEIVE_END:
        return OTF2_EvtWriter_MpiIrecv(to, with, at, peer, comm, record->tag, record->bytes,
                                       record->request);
    case RECORD_CANCELLED:
        return OTF2_EvtWriter_MpiRequestCancelled(to, with, at, record->request);
    case RECORD_COLLECTIVE_LEAVE:
        return OTF2_EvtWriter_MpiCollectiveEnd(to, with, at, operation, comm, peer, record->sent,
                                               record->received);
    case RECORD_COLLECTIVE_END:
        return OTF2_EvtWriter_NonBlockingCollectiveComplete(
            to, with, at, operation, comm, peer, record->sent, record->received, record->request);
    default:
        return OTF2_ERROR_INVALID_RECORD;
    }
}

static void count_event(struct archive_summary *summary, const struct spool_record *record)
{
    if (record->kind == RECORD_SEND || record->kind == RECORD_SEND_START) {
        summary->sends++;
        summary->bytes_sent += record->bytes;
    } else if (record->kind == RECORD_COLLECTIVE_LEAVE || record->kind == RECORD_COLLECTIVE_END) {
        summary->collectives += record->code != OP_CREATE_HANDLE;
    }
}

bool stream_write(struct event_stream *stream, const struct spool_record *records, size_t count)
{
    struct writer *writer = stream->writer;
    for (const struct spool_record *record = records; record < records + count && !writer->failure;
         record++) {
        if (record->kind == RECORD_CALL) {
            if (!enter(stream, record)) {
                return false;
            }
        } else if (record->kind == RECORD_VISIT_BEGIN || record->kind == RECORD_VISIT_END) {
            if (!stream_write_edge(stream, record)) {
                return false;
            }
        } else if (record->kind == RECORD_PAUSE) {
            stream->pause.from = stream->pause.until ? stream->pause.from : record->time.from;
            stream->pause.until = record->time.until;
        } else if (record->kind == RECORD_WORK) {
            stream_add_work(stream, record->work);
        } else if (record->kind == RECORD_UNMODELLED) {
            stream->is_unmodelled = true;
        } else if (stream->has_call && record->communicator < stream->names->communicators.count) {
            writer_check(writer, write_event(stream, record));
            count_event(writer->summary, record);
        } else {
            return false;
        }
    }
    return true;
}
