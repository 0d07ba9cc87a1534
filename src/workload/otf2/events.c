// SPDX-License-Identifier: BSD-3-Clause
// The OTF2 library's callbacks for the events of one location.
#include "workload/otf2/events.h"

#include <inttypes.h>

#include "workload/otf2/dialect.h"
#include "workload/otf2/ending.h"
#include "workload/otf2/errors.h"
#include "workload/otf2/framing.h"
#include "workload/otf2/regions.h"

enum { EVENTS_PER_BATCH = 1 << 18, EMPTY_FILE_BYTES = 20 };

struct thread {
    struct event_reading *reading;
    record_sink *sink;
    void *context;
    bool is_main;
    bool has_begun;
    uint64_t now;
    uint32_t depth; // of MPI regions
    struct record call;
    OTF2_RegionRef region_id; // looked up last
    const struct region *region;
    uint64_t flush_start;
    uint64_t flush_ticks; // not emitted yet
    bool names_regions;
    struct region_stack regions;
};

static void emit(struct thread *thread, const struct record *record)
{
    if (thread->sink) {
        thread->sink(thread->context, record);
    }
}

static void emit_flush(struct thread *thread)
{
    if (thread->flush_ticks > 0) {
        uint64_t stop = thread->flush_start + thread->flush_ticks;
        emit(thread, &(struct record){.ticks = thread->flush_start, .kind = RECORD_FLUSH});
        emit(thread, &(struct record){.ticks = stop, .kind = RECORD_FLUSHED});
        thread->flush_ticks = 0;
    }
}

// Clock corrections can make time run back a little.
static struct thread *advance(void *data, uint64_t ticks)
{
    struct thread *thread = data;
    thread->now = MAX(thread->now, ticks);
    if (!thread->has_begun) {
        thread->has_begun = true;
        thread->regions.since = ticks;
        struct milestones *milestones = &thread->reading->milestones;
        milestones->first = MIN(milestones->first, ticks);
        if (thread->is_main) {
            emit(thread, &(struct record){.ticks = ticks, .kind = RECORD_BEGIN});
        }
    }
    return thread;
}

static void book_computing(struct thread *thread)
{
    if (thread->names_regions && thread->depth == 0) {
        region_stack_compute(&thread->regions, thread->now);
    }
}

static uint16_t end_stretch(struct thread *thread)
{
    book_computing(thread);
    return thread->names_regions ? region_stack_end_stretch(&thread->regions) : 0;
}

static void follow_region(struct thread *thread, OTF2_RegionRef id, bool enters)
{
    const uint64_t *name = map_find(&thread->reading->definitions->name_of_region, id);
    if (name) {
        book_computing(thread);
        if (enters) {
            region_stack_enter(&thread->regions, (uint16_t)*name);
        } else {
            region_stack_leave(&thread->regions);
        }
    }
}

static void begin_call(struct thread *thread, struct region region, uint64_t work)
{
    uint16_t computed_in = end_stretch(thread);
    thread->depth = 1;
    thread->call = (struct record){.ticks = thread->now,
                                   .kind = RECORD_ENTER,
                                   .called = region.kind,
                                   .call = region.call,
                                   .computed_in = computed_in,
                                   .work = work};
    emit(thread, &thread->call);
    struct milestones *milestones = &thread->reading->milestones;
    if (region.kind.class == CALL_FINALIZE) {
        milestones->last_finalize = MAX(milestones->last_finalize, thread->now);
    }
}

static void end_call(struct thread *thread)
{
    if (thread->depth == 0) {
        return;
    }
    thread->depth = 0;
    thread->regions.since = thread->now;
    emit_flush(thread);
    emit(thread, &(struct record){.ticks = thread->now, .kind = RECORD_LEAVE});
    struct milestones *milestones = &thread->reading->milestones;
    if (thread->call.called.class == CALL_INIT) {
        milestones->first_init = MIN(milestones->first_init, thread->now);
    }
}

static OTF2_CallbackCode emit_in_call(struct thread *thread, struct record *record)
{
    // A filter may have removed the region around the record.
    bool has_no_region = thread->depth == 0;
    if (has_no_region) {
        begin_call(thread, (struct region){.kind = {.class = CALL_MESSAGE}}, 0);
    }
    bool ends_request = record->kind >= RECORD_ISEND_DONE && record->kind <= RECORD_CANCELLED;
    if (ends_request) {
        emit_flush(thread);
    }
    record->ticks = ends_request ? thread->now : thread->call.ticks;
    record->called.send_flags |= thread->call.called.send_flags;
    emit(thread, record);
    if (has_no_region) {
        end_call(thread);
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode emit_message(struct thread *thread, struct record *record)
{
    struct trace_summary *summary = thread->reading->summary;
    bool is_send = record->kind == RECORD_SEND || record->kind == RECORD_ISEND;
    *(is_send ? &summary->sends : &summary->receives) += 1;
    *(is_send ? &summary->bytes_sent : &summary->bytes_received) += record->bytes;
    return emit_in_call(thread, record);
}

static OTF2_CallbackCode emit_collective(struct thread *thread, struct record *record,
                                         OTF2_CollectiveOp operation, uint64_t received)
{
    struct trace_summary *summary = thread->reading->summary;
    bool on_handle = operation >= OTF2_COLLECTIVE_OP_CREATE_HANDLE;
    *(on_handle ? &summary->handle_collectives : &summary->collectives) += 1;
    record->operation = operation;
    record->received = received;
    return emit_in_call(thread, record);
}

static const struct region *find_region(struct thread *thread, OTF2_RegionRef id)
{
    if (!thread->region || thread->region_id != id) {
        const struct definitions *definitions = thread->reading->definitions;
        const uint64_t *index = map_find(&definitions->region_at, id);
        thread->region_id = id;
        thread->region = index ? &definitions->regions.items[*index] : NULL;
    }
    return thread->region;
}

static bool is_mpi(const struct region *region)
{
    return region && region->kind.class != CALL_TIMED && region->kind.class != CALL_LOOP;
}

static void emit_region(struct thread *thread, enum record_kind kind, struct region region,
                        uint64_t work)
{
    if (thread->is_main && thread->depth == 0) {
        // A clock of work tells of the computing only at the next call, or where it is given.
        bool ends_stretch =
            region.kind.class != CALL_USER && (!thread->reading->has_work || work > 0);
        emit(thread, &(struct record){.ticks = thread->now,
                                      .kind = (uint8_t)kind,
                                      .called = region.kind,
                                      .call = region.call,
                                      .computed_in = ends_stretch ? end_stretch(thread) : 0,
                                      .work = work});
    }
}

static uint64_t work_before(const struct thread *thread, const OTF2_AttributeList *attributes)
{
    OTF2_AttributeRef id = thread->reading->definitions->work;
    uint64_t work = 0;
    if (thread->reading->has_work && attributes &&
        OTF2_AttributeList_TestAttributeByID(attributes, id)) {
        OTF2_AttributeList_GetUint64(attributes, id, &work);
    }
    return work;
}

// The library fixes the callbacks' parameters, and they all begin with these.
#define EVENT \
    OTF2_LocationRef location, OTF2_TimeStamp ticks, uint64_t position, void *data, \
        OTF2_AttributeList *attributes
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

static OTF2_CallbackCode on_enter(EVENT, OTF2_RegionRef id)
{
    struct thread *thread = advance(data, ticks);
    const struct region *region = find_region(thread, id);
    if (is_mpi(region)) {
        if (thread->depth == 0) {
            begin_call(thread, *region, work_before(thread, attributes));
        } else {
            thread->depth++;
        }
    } else if (region || thread->reading->reports_all_regions) {
        emit_region(thread, RECORD_REGION_ENTER, region ? *region : (struct region){0},
                    work_before(thread, attributes));
    }
    if (thread->names_regions) {
        follow_region(thread, id, true);
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_leave(EVENT, OTF2_RegionRef id)
{
    struct thread *thread = advance(data, ticks);
    const struct region *region = find_region(thread, id);
    if (region && !is_mpi(region)) {
        emit_region(thread, RECORD_REGION_LEAVE, *region, work_before(thread, attributes));
    } else if (region && thread->depth > 1) {
        thread->depth--;
    } else if (region) {
        end_call(thread);
    }
    if (thread->names_regions) {
        follow_region(thread, id, false);
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_send(EVENT, uint32_t peer, OTF2_CommRef communicator, uint32_t tag,
                                 uint64_t bytes)
{
    return emit_message(advance(data, ticks), &(struct record){.kind = RECORD_SEND,
                                                               .peer = peer,
                                                               .communicator = communicator,
                                                               .tag = tag,
                                                               .bytes = bytes});
}

static OTF2_CallbackCode on_receive(EVENT, uint32_t peer, OTF2_CommRef communicator, uint32_t tag,
                                    uint64_t bytes)
{
    return emit_message(advance(data, ticks), &(struct record){.kind = RECORD_RECEIVE,
                                                               .peer = peer,
                                                               .communicator = communicator,
                                                               .tag = tag,
                                                               .bytes = bytes});
}

static OTF2_CallbackCode on_isend(EVENT, uint32_t peer, OTF2_CommRef communicator, uint32_t tag,
                                  uint64_t bytes, uint64_t request)
{
    struct thread *thread = advance(data, ticks);
    struct record record = {.kind = RECORD_ISEND,
                            .peer = peer,
                            .communicator = communicator,
                            .tag = tag,
                            .bytes = bytes,
                            .request = request};
    OTF2_AttributeRef key = thread->reading->definitions->send_mode;
    uint8_t mode = DIALECT_STANDARD;
    if (attributes && OTF2_AttributeList_TestAttributeByID(attributes, key)) {
        OTF2_AttributeList_GetUint8(attributes, key, &mode);
    }
    record.called.send_flags = (mode == DIALECT_SYNCHRONOUS ? OP_SYNCHRONOUS : 0) |
                               (mode == DIALECT_BUFFERED ? OP_BUFFERED : 0);
    return emit_message(thread, &record);
}

static OTF2_CallbackCode on_irecv_done(EVENT, uint32_t peer, OTF2_CommRef communicator,
                                       uint32_t tag, uint64_t bytes, uint64_t request)
{
    return emit_message(advance(data, ticks), &(struct record){.kind = RECORD_IRECV_DONE,
                                                               .peer = peer,
                                                               .communicator = communicator,
                                                               .tag = tag,
                                                               .bytes = bytes,
                                                               .request = request});
}

static OTF2_CallbackCode on_irecv(EVENT, uint64_t request)
{
    return emit_in_call(advance(data, ticks),
                        &(struct record){.kind = RECORD_IRECV, .request = request});
}

static OTF2_CallbackCode on_isend_done(EVENT, uint64_t request)
{
    return emit_in_call(advance(data, ticks),
                        &(struct record){.kind = RECORD_ISEND_DONE, .request = request});
}

static OTF2_CallbackCode on_cancelled(EVENT, uint64_t request)
{
    return emit_in_call(advance(data, ticks),
                        &(struct record){.kind = RECORD_CANCELLED, .request = request});
}

static OTF2_CallbackCode on_icollective(EVENT, uint64_t request)
{
    return emit_in_call(advance(data, ticks),
                        &(struct record){.kind = RECORD_ICOLLECTIVE, .request = request});
}

static OTF2_CallbackCode on_collective(EVENT, OTF2_CollectiveOp operation,
                                       OTF2_CommRef communicator, uint32_t root, uint64_t sent,
                                       uint64_t received)
{
    struct record record = {
        .kind = RECORD_COLLECTIVE, .peer = root, .communicator = communicator, .bytes = sent};
    return emit_collective(advance(data, ticks), &record, operation, received);
}

static OTF2_CallbackCode on_icollective_done(EVENT, OTF2_CollectiveOp operation,
                                             OTF2_CommRef communicator, uint32_t root,
                                             uint64_t sent, uint64_t received, uint64_t request)
{
    struct record record = {.kind = RECORD_ICOLLECTIVE_DONE,
                            .peer = root,
                            .communicator = communicator,
                            .bytes = sent,
                            .request = request};
    return emit_collective(advance(data, ticks), &record, operation, received);
}

static OTF2_CallbackCode on_parameter(EVENT, OTF2_ParameterRef parameter, uint64_t bytes)
{
    struct thread *thread = advance(data, ticks);
    const struct definitions *definitions = thread->reading->definitions;
    bool is_to = parameter == definitions->bytes_to;
    uint32_t peer = 0;
    if ((is_to || parameter == definitions->bytes_from) && attributes &&
        OTF2_AttributeList_GetUint32(attributes, definitions->peer, &peer) == OTF2_SUCCESS) {
        emit_in_call(thread, &(struct record){.kind = is_to ? RECORD_BYTES_TO : RECORD_BYTES_FROM,
                                              .peer = peer,
                                              .bytes = bytes});
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_measurement(EVENT, OTF2_MeasurementMode mode)
{
    struct thread *thread = advance(data, ticks);
    end_call(thread);
    if (mode == OTF2_MEASUREMENT_OFF) {
        book_computing(thread);
    }
    thread->regions.since = thread->now;
    uint8_t kind = mode == OTF2_MEASUREMENT_OFF ? RECORD_PAUSE : RECORD_RESUME;
    emit(thread, &(struct record){.ticks = thread->now, .kind = kind});
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_flush(EVENT, OTF2_TimeStamp stop)
{
    struct thread *thread = advance(data, ticks);
    thread->flush_start = thread->flush_ticks > 0 ? thread->flush_start : thread->now;
    thread->flush_ticks += MAX(thread->now, stop) - thread->now;
    book_computing(thread);
    thread->regions.since = MAX(thread->now, stop);
    // Within a call it waits, for a record that follows may date from the call's start.
    if (thread->depth == 0) {
        emit_flush(thread);
    }
    return OTF2_CALLBACK_SUCCESS;
}

// Any other event may be a location's first or last.

static OTF2_CallbackCode on_other(EVENT)
{
    advance(data, ticks);
    return OTF2_CALLBACK_SUCCESS;
}

#define OTHER(name, ...) \
    static OTF2_CallbackCode on_##name(EVENT, __VA_ARGS__) \
    { \
        return on_other(location, ticks, position, data, attributes); \
    }
#include "workload/otf2/other_events.def"
#undef OTHER

// NOLINTEND(misc-unused-parameters)

static OTF2_EvtReaderCallbacks *make_callbacks(void)
{
    OTF2_EvtReaderCallbacks *all = OTF2_EvtReaderCallbacks_New();
    if (!all) {
        return NULL;
    }
    OTF2_EvtReaderCallbacks_SetEnterCallback(all, on_enter);
    OTF2_EvtReaderCallbacks_SetLeaveCallback(all, on_leave);
    OTF2_EvtReaderCallbacks_SetMpiSendCallback(all, on_send);
    OTF2_EvtReaderCallbacks_SetMpiRecvCallback(all, on_receive);
    OTF2_EvtReaderCallbacks_SetMpiIsendCallback(all, on_isend);
    OTF2_EvtReaderCallbacks_SetMpiIsendCompleteCallback(all, on_isend_done);
    OTF2_EvtReaderCallbacks_SetMpiIrecvRequestCallback(all, on_irecv);
    OTF2_EvtReaderCallbacks_SetMpiIrecvCallback(all, on_irecv_done);
    OTF2_EvtReaderCallbacks_SetMpiRequestCancelledCallback(all, on_cancelled);
    OTF2_EvtReaderCallbacks_SetMpiCollectiveEndCallback(all, on_collective);
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveRequestCallback(all, on_icollective);
    OTF2_EvtReaderCallbacks_SetNonBlockingCollectiveCompleteCallback(all, on_icollective_done);
    OTF2_EvtReaderCallbacks_SetParameterUnsignedIntCallback(all, on_parameter);
    OTF2_EvtReaderCallbacks_SetMeasurementOnOffCallback(all, on_measurement);
    OTF2_EvtReaderCallbacks_SetBufferFlushCallback(all, on_flush);
    OTF2_EvtReaderCallbacks_SetUnknownCallback(all, on_other);
    OTF2_EvtReaderCallbacks_SetMpiCollectiveBeginCallback(all, on_other);
    OTF2_EvtReaderCallbacks_SetRmaCollectiveBeginCallback(all, on_other);
    OTF2_EvtReaderCallbacks_SetOmpJoinCallback(all, on_other);
#define OTHER(name, ...) OTF2_EvtReaderCallbacks_Set##name##Callback(all, on_##name);
#include "workload/otf2/other_events.def"
#undef OTHER
    return all;
}

static const char NO_END[] = "it has no end";

static wattif_status damaged(const struct location *location, const char *suffix, const char *cause,
                             wattif_error *err)
{
    return error_set(err, WATTIF_EINPUT,
                     "its file %" PRIu64 ".%s is missing, truncated or damaged (%s); copy or "
                     "record the trace again",
                     location->id, suffix, cause);
}

// They hold the id mappings and clock offsets, without which events read wrongly.
static wattif_status read_local_definitions(const struct event_reading *reading,
                                            const struct location *location, OTF2_EvtReader *events,
                                            wattif_error *err)
{
    uint64_t too_many = ending_of_location(reading->stem, location->id, "def");
    if (too_many == 0) {
        return damaged(location, "def", NO_END, err);
    }
    // The library would clear a whole chunk to open it, and consult it at each event, for nothing.
    if (too_many == EMPTY_FILE_BYTES) {
        OTF2_EvtReader_ApplyMappingTables(events, false);
        OTF2_EvtReader_ApplyClockOffsets(events, false);
        return WATTIF_OK;
    }
    if (!framing_of_local_definitions(reading->reader, reading->stem, location->id)) {
        return damaged(location, "def", FRAMING_FAULT, err);
    }
    OTF2_DefReader *file = OTF2_Reader_GetDefReader(reading->reader, location->id);
    if (!file) {
        const char *cause = otf2_cause(OTF2_ERROR_ENOENT);
        return reading->needs_local_definitions ? damaged(location, "def", cause, err) : WATTIF_OK;
    }
    uint64_t count = 0;
    OTF2_ErrorCode code = OTF2_Reader_ReadLocalDefinitions(reading->reader, file, too_many, &count);
    OTF2_Reader_CloseDefReader(reading->reader, file);
    if (code != OTF2_SUCCESS) {
        return damaged(location, "def", otf2_cause(code), err);
    }
    return count < too_many ? WATTIF_OK : damaged(location, "def", NO_END, err);
}

static wattif_status read_batches(struct thread *thread, const struct location *location,
                                  OTF2_EvtReader *file, uint64_t too_many, wattif_error *err)
{
    struct event_reading *reading = thread->reading;
    uint64_t total = 0;
    for (uint64_t count = EVENTS_PER_BATCH; count == EVENTS_PER_BATCH;) {
        OTF2_ErrorCode code =
            OTF2_Reader_ReadLocalEvents(reading->reader, file, EVENTS_PER_BATCH, &count);
        if (code != OTF2_SUCCESS) {
            return damaged(location, "evt", otf2_cause(code), err);
        }
        total += count;
        if (total >= too_many) {
            return damaged(location, "evt", NO_END, err);
        }
        reading->summary->events += count;
        reading->progress(reading->context, reading->summary->events);
        if (reading->trusts_event_counts && total > location->events) {
            break;
        }
    }
    if (reading->trusts_event_counts && total != location->events) {
        return damaged(location, "evt", "it does not have the number of events announced", err);
    }
    return WATTIF_OK;
}

wattif_status events_read(struct event_reading *reading, const struct location *location,
                          record_sink *sink, void *context, wattif_error *err)
{
    uint64_t too_many = ending_of_location(reading->stem, location->id, "evt");
    if (too_many == 0) {
        return damaged(location, "evt", NO_END, err);
    }
    if (!framing_of_events(reading->stem, location->id)) {
        return damaged(location, "evt", FRAMING_FAULT, err);
    }
    OTF2_EvtReader *file = OTF2_Reader_GetEvtReader(reading->reader, location->id);
    if (!file) {
        const char *cause = otf2_cause(OTF2_ERROR_ENOENT);
        return location->events == 0 && !location->is_main ? WATTIF_OK
                                                           : damaged(location, "evt", cause, err);
    }
    struct thread thread = {.reading = reading,
                            .sink = sink,
                            .context = context,
                            .is_main = location->is_main,
                            .names_regions =
                                sink && reading->definitions->name_of_region.count > 0};
    OTF2_EvtReaderCallbacks *callbacks = make_callbacks();
    wattif_status status =
        callbacks ? read_local_definitions(reading, location, file, err) : error_no_memory(err);
    if (status == WATTIF_OK) {
        OTF2_Reader_RegisterEvtCallbacks(reading->reader, file, callbacks, &thread);
        status = read_batches(&thread, location, file, too_many, err);
    }
    OTF2_EvtReaderCallbacks_Delete(callbacks);
    OTF2_Reader_CloseEvtReader(reading->reader, file);

    end_call(&thread);
    if (thread.is_main) {
        emit(&thread, &(struct record){.ticks = thread.now, .kind = RECORD_END});
    }
    reading->milestones.last = MAX(reading->milestones.last, thread.now);
    region_stack_clear(&thread.regions);
    return status == WATTIF_OK && thread.regions.is_out_of_memory ? error_no_memory(err) : status;
}
