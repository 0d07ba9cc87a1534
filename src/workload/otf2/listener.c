// SPDX-License-Identifier: BSD-3-Clause
// Keeps track of the call and the regions that a location is in.
#include "workload/otf2/listener.h"

static void emit(struct listener *listener, const struct record *record)
{
    if (listener->sink) {
        listener->sink(listener->context, record);
    }
}

static void emit_flush(struct listener *listener)
{
    if (listener->flush_ticks > 0) {
        uint64_t stop = listener->flush_start + listener->flush_ticks;
        emit(listener, &(struct record){.ticks = listener->flush_start, .kind = RECORD_FLUSH});
        emit(listener, &(struct record){.ticks = stop, .kind = RECORD_FLUSHED});
        listener->flush_ticks = 0;
    }
}

void listener_begin(struct listener *listener, uint64_t ticks)
{
    listener->has_begun = true;
    listener->regions.since = ticks;
    struct milestones *milestones = &listener->reading->milestones;
    milestones->first = MIN(milestones->first, ticks);
    if (listener->is_main) {
        emit(listener, &(struct record){.ticks = ticks, .kind = RECORD_BEGIN});
    }
}

static void book_computing(struct listener *listener)
{
    if (listener->names_regions && listener->depth == 0) {
        region_stack_compute(&listener->regions, listener->now);
    }
}

static uint16_t end_stretch(struct listener *listener)
{
    book_computing(listener);
    return listener->names_regions ? region_stack_end_stretch(&listener->regions) : 0;
}

static void follow_region(struct listener *listener, OTF2_RegionRef id, bool enters)
{
    const uint64_t *name = map_find(&listener->reading->definitions->name_of_region, id);
    if (name) {
        book_computing(listener);
        if (enters) {
            region_stack_enter(&listener->regions, (uint16_t)*name);
        } else {
            region_stack_leave(&listener->regions);
        }
    }
}

static void begin_call(struct listener *listener, struct region region, uint64_t work)
{
    uint16_t computed_in = end_stretch(listener);
    listener->depth = 1;
    listener->call = (struct record){.ticks = listener->now,
                                     .kind = RECORD_ENTER,
                                     .called = region.kind,
                                     .call = region.call,
                                     .computed_in = computed_in,
                                     .work = work};
    emit(listener, &listener->call);
    struct milestones *milestones = &listener->reading->milestones;
    if (region.kind.class == CALL_FINALIZE) {
        milestones->last_finalize = MAX(milestones->last_finalize, listener->now);
    }
}

static void end_call(struct listener *listener)
{
    if (listener->depth == 0) {
        return;
    }
    listener->depth = 0;
    listener->regions.since = listener->now;
    emit_flush(listener);
    emit(listener, &(struct record){.ticks = listener->now, .kind = RECORD_LEAVE});
    struct milestones *milestones = &listener->reading->milestones;
    if (listener->call.called.class == CALL_INIT) {
        milestones->first_init = MIN(milestones->first_init, listener->now);
    }
}

OTF2_CallbackCode listener_record(struct listener *listener, struct record *record)
{
    // A filter may have removed the region around the record.
    bool has_no_region = listener->depth == 0;
    if (has_no_region) {
        begin_call(listener, (struct region){.kind = {.class = CALL_MESSAGE}}, 0);
    }
    bool ends_request = record->kind >= RECORD_ISEND_DONE && record->kind <= RECORD_CANCELLED;
    if (ends_request) {
        emit_flush(listener);
    }
    record->ticks = ends_request ? listener->now : listener->call.ticks;
    record->called.send_flags |= listener->call.called.send_flags;
    emit(listener, record);
    if (has_no_region) {
        end_call(listener);
    }
    return OTF2_CALLBACK_SUCCESS;
}

OTF2_CallbackCode listener_message(struct listener *listener, struct record *record)
{
    struct trace_summary *summary = listener->reading->summary;
    bool is_send = record->kind == RECORD_SEND || record->kind == RECORD_ISEND;
    *(is_send ? &summary->sends : &summary->receives) += 1;
    *(is_send ? &summary->bytes_sent : &summary->bytes_received) += record->bytes;
    return listener_record(listener, record);
}

OTF2_CallbackCode listener_collective(struct listener *listener, struct record *record,
                                      OTF2_CollectiveOp operation, uint64_t received)
{
    struct trace_summary *summary = listener->reading->summary;
    bool on_handle = operation >= OTF2_COLLECTIVE_OP_CREATE_HANDLE;
    *(on_handle ? &summary->handle_collectives : &summary->collectives) += 1;
    record->operation = operation;
    record->received = received;
    return listener_record(listener, record);
}

static const struct region *find_region(struct listener *listener, OTF2_RegionRef id)
{
    if (!listener->region || listener->region_id != id) {
        const struct definitions *definitions = listener->reading->definitions;
        const uint64_t *index = map_find(&definitions->region_at, id);
        listener->region_id = id;
        listener->region = index ? &definitions->regions.items[*index] : NULL;
    }
    return listener->region;
}

static bool is_mpi(const struct region *region)
{
    return region && region->kind.class != CALL_TIMED && region->kind.class != CALL_LOOP;
}

static void emit_region(struct listener *listener, enum record_kind kind, struct region region,
                        uint64_t work)
{
    if (listener->is_main && listener->depth == 0) {
        // A clock of work tells of the computing only at the next call, or where it is given.
        bool ends_stretch =
            region.kind.class != CALL_USER && (!listener->reading->has_work || work > 0);
        emit(listener, &(struct record){.ticks = listener->now,
                                        .kind = (uint8_t)kind,
                                        .called = region.kind,
                                        .call = region.call,
                                        .computed_in = ends_stretch ? end_stretch(listener) : 0,
                                        .work = work});
    }
}

static uint64_t amount_in(const OTF2_AttributeList *attributes, OTF2_AttributeRef id)
{
    uint64_t amount = 0;
    if (attributes && OTF2_AttributeList_TestAttributeByID(attributes, id)) {
        OTF2_AttributeList_GetUint64(attributes, id, &amount);
    }
    return amount;
}

static uint64_t work_before(const struct listener *listener, const OTF2_AttributeList *attributes)
{
    const struct event_reading *reading = listener->reading;
    return reading->has_work ? amount_in(attributes, reading->definitions->work) : 0;
}

// A clock of work leaves that time out of the replay, so no region is to blame for it.
static void excuse_time_off_cpu(struct listener *listener, const OTF2_AttributeList *attributes)
{
    if (listener->names_regions && listener->reading->has_work) {
        book_computing(listener);
        region_stack_excuse(&listener->regions,
                            amount_in(attributes, listener->reading->definitions->off_cpu));
    }
}

void listener_enter(struct listener *listener, OTF2_RegionRef id,
                    const OTF2_AttributeList *attributes)
{
    excuse_time_off_cpu(listener, attributes);
    const struct region *region = find_region(listener, id);
    if (is_mpi(region)) {
        if (listener->depth == 0) {
            begin_call(listener, *region, work_before(listener, attributes));
        } else {
            listener->depth++;
        }
    } else if (region || listener->reading->reports_all_regions) {
        emit_region(listener, RECORD_REGION_ENTER, region ? *region : (struct region){0},
                    work_before(listener, attributes));
    }
    if (listener->names_regions) {
        follow_region(listener, id, true);
    }
}

void listener_leave(struct listener *listener, OTF2_RegionRef id,
                    const OTF2_AttributeList *attributes)
{
    excuse_time_off_cpu(listener, attributes);
    const struct region *region = find_region(listener, id);
    if (region && !is_mpi(region)) {
        emit_region(listener, RECORD_REGION_LEAVE, *region, work_before(listener, attributes));
    } else if (region && listener->depth > 1) {
        listener->depth--;
    } else if (region) {
        end_call(listener);
    }
    if (listener->names_regions) {
        follow_region(listener, id, false);
    }
}

void listener_pause(struct listener *listener, bool is_paused)
{
    end_call(listener);
    if (is_paused) {
        book_computing(listener);
    }
    listener->regions.since = listener->now;
    uint8_t kind = is_paused ? RECORD_PAUSE : RECORD_RESUME;
    emit(listener, &(struct record){.ticks = listener->now, .kind = kind});
}

void listener_flush(struct listener *listener, uint64_t stop_ticks)
{
    listener->flush_start = listener->flush_ticks > 0 ? listener->flush_start : listener->now;
    listener->flush_ticks += MAX(listener->now, stop_ticks) - listener->now;
    book_computing(listener);
    listener->regions.since = MAX(listener->now, stop_ticks);
    // Within a call it waits, for a record that follows may date from the call's start.
    if (listener->depth == 0) {
        emit_flush(listener);
    }
}

bool listener_end(struct listener *listener)
{
    end_call(listener);
    if (listener->is_main) {
        emit(listener, &(struct record){.ticks = listener->now, .kind = RECORD_END});
    }
    struct milestones *milestones = &listener->reading->milestones;
    milestones->last = MAX(milestones->last, listener->now);
    bool had_memory = !listener->regions.is_out_of_memory;
    region_stack_clear(&listener->regions);
    return had_memory;
}
