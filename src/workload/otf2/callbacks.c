// SPDX-License-Identifier: BSD-3-Clause
// The OTF2 library's callbacks for events, which tell a listener.
#include "workload/otf2/dialect.h"
#include "workload/otf2/listener.h"

// The library fixes the callbacks' parameters, and they all begin with these.
#define EVENT \
    OTF2_LocationRef location, OTF2_TimeStamp ticks, uint64_t position, void *data, \
        OTF2_AttributeList *attributes
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

static OTF2_CallbackCode on_enter(EVENT, OTF2_RegionRef id)
{
    listener_enter(listener_at(data, ticks), id, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_leave(EVENT, OTF2_RegionRef id)
{
    listener_leave(listener_at(data, ticks), id, attributes);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_send(EVENT, uint32_t peer, OTF2_CommRef communicator, uint32_t tag,
                                 uint64_t bytes)
{
    return listener_message(listener_at(data, ticks), &(struct record){.kind = RECORD_SEND,
                                                                       .peer = peer,
                                                                       .communicator = communicator,
                                                                       .tag = tag,
                                                                       .bytes = bytes});
}

static OTF2_CallbackCode on_receive(EVENT, uint32_t peer, OTF2_CommRef communicator, uint32_t tag,
                                    uint64_t bytes)
{
    return listener_message(listener_at(data, ticks), &(struct record){.kind = RECORD_RECEIVE,
                                                                       .peer = peer,
                                                                       .communicator = communicator,
                                                                       .tag = tag,
                                                                       .bytes = bytes});
}

static OTF2_CallbackCode on_isend(EVENT, uint32_t peer, OTF2_CommRef communicator, uint32_t tag,
                                  uint64_t bytes, uint64_t request)
{
    struct listener *listener = listener_at(data, ticks);
    struct record record = {.kind = RECORD_ISEND,
                            .peer = peer,
                            .communicator = communicator,
                            .tag = tag,
                            .bytes = bytes,
                            .request = request};
    OTF2_AttributeRef key = listener->reading->definitions->send_mode;
    uint8_t mode = DIALECT_STANDARD;
    if (attributes && OTF2_AttributeList_TestAttributeByID(attributes, key)) {
        OTF2_AttributeList_GetUint8(attributes, key, &mode);
    }
    record.called.send_flags = (mode == DIALECT_SYNCHRONOUS ? OP_SYNCHRONOUS : 0) |
                               (mode == DIALECT_BUFFERED ? OP_BUFFERED : 0);
    return listener_message(listener, &record);
}

static OTF2_CallbackCode on_irecv_done(EVENT, uint32_t peer, OTF2_CommRef communicator,
                                       uint32_t tag, uint64_t bytes, uint64_t request)
{
    return listener_message(listener_at(data, ticks), &(struct record){.kind = RECORD_IRECV_DONE,
                                                                       .peer = peer,
                                                                       .communicator = communicator,
                                                                       .tag = tag,
                                                                       .bytes = bytes,
                                                                       .request = request});
}

static OTF2_CallbackCode on_irecv(EVENT, uint64_t request)
{
    return listener_record(listener_at(data, ticks),
                           &(struct record){.kind = RECORD_IRECV, .request = request});
}

static OTF2_CallbackCode on_isend_done(EVENT, uint64_t request)
{
    return listener_record(listener_at(data, ticks),
                           &(struct record){.kind = RECORD_ISEND_DONE, .request = request});
}

static OTF2_CallbackCode on_cancelled(EVENT, uint64_t request)
{
    return listener_record(listener_at(data, ticks),
                           &(struct record){.kind = RECORD_CANCELLED, .request = request});
}

static OTF2_CallbackCode on_icollective(EVENT, uint64_t request)
{
    return listener_record(listener_at(data, ticks),
                           &(struct record){.kind = RECORD_ICOLLECTIVE, .request = request});
}

static OTF2_CallbackCode on_collective(EVENT, OTF2_CollectiveOp operation,
                                       OTF2_CommRef communicator, uint32_t root, uint64_t sent,
                                       uint64_t received)
{
    struct record record = {
        .kind = RECORD_COLLECTIVE, .peer = root, .communicator = communicator, .bytes = sent};
    return listener_collective(listener_at(data, ticks), &record, operation, received);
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
    return listener_collective(listener_at(data, ticks), &record, operation, received);
}

static OTF2_CallbackCode on_parameter(EVENT, OTF2_ParameterRef parameter, uint64_t bytes)
{
    struct listener *listener = listener_at(data, ticks);
    const struct definitions *definitions = listener->reading->definitions;
    bool is_to = parameter == definitions->bytes_to;
    uint32_t peer = 0;
    if ((is_to || parameter == definitions->bytes_from) && attributes &&
        OTF2_AttributeList_GetUint32(attributes, definitions->peer, &peer) == OTF2_SUCCESS) {
        listener_record(listener,
                        &(struct record){.kind = is_to ? RECORD_BYTES_TO : RECORD_BYTES_FROM,
                                         .peer = peer,
                                         .bytes = bytes});
    }
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_measurement(EVENT, OTF2_MeasurementMode mode)
{
    listener_pause(listener_at(data, ticks), mode == OTF2_MEASUREMENT_OFF);
    return OTF2_CALLBACK_SUCCESS;
}

static OTF2_CallbackCode on_flush(EVENT, OTF2_TimeStamp stop)
{
    listener_flush(listener_at(data, ticks), stop);
    return OTF2_CALLBACK_SUCCESS;
}

// Any other event may be a location's first or last.

static OTF2_CallbackCode on_other(EVENT)
{
    listener_at(data, ticks);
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

OTF2_EvtReaderCallbacks *listener_callbacks(void)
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
