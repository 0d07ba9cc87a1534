// SPDX-License-Identifier: BSD-3-Clause
// Follows one location through its events, and passes on records of its MPI calls.
#ifndef WATTIF_WORKLOAD_OTF2_LISTENER_H
#define WATTIF_WORKLOAD_OTF2_LISTENER_H

#include "workload/otf2/events.h"
#include "workload/otf2/regions.h"

struct listener {
    // The caller sets these and zeroes the rest.
    struct event_reading *reading;
    record_sink *sink; // may be NULL
    void *context;
    bool is_main;
    bool names_regions;

    bool has_begun;
    uint64_t now;
    uint32_t depth; // of MPI regions
    struct record call;
    OTF2_RegionRef region_id; // looked up last
    const struct region *region;
    uint64_t flush_start;
    uint64_t flush_ticks; // not emitted yet
    struct region_stack regions;
};

// The library's callbacks, whose user data is a listener. NULL if memory is short.
OTF2_EvtReaderCallbacks *listener_callbacks(void);

void listener_begin(struct listener *listener, uint64_t ticks);

// Every event moves the clock first. Corrections of clocks can make time run back a little.
static inline struct listener *listener_at(void *data, uint64_t ticks)
{
    struct listener *listener = data;
    listener->now = MAX(listener->now, ticks);
    if (!listener->has_begun) {
        listener_begin(listener, ticks);
    }
    return listener;
}

void listener_enter(struct listener *listener, OTF2_RegionRef id,
                    const OTF2_AttributeList *attributes);
void listener_leave(struct listener *listener, OTF2_RegionRef id,
                    const OTF2_AttributeList *attributes);
void listener_pause(struct listener *listener, bool is_paused);
void listener_flush(struct listener *listener, uint64_t stop_ticks);

// These date the record, and pass it on as part of the call under way.
OTF2_CallbackCode listener_record(struct listener *listener, struct record *record);
OTF2_CallbackCode listener_message(struct listener *listener, struct record *record);
OTF2_CallbackCode listener_collective(struct listener *listener, struct record *record,
                                      OTF2_CollectiveOp operation, uint64_t received);

// Ends the open call, and frees the listener's memory. False if memory had run short.
bool listener_end(struct listener *listener);

#endif
