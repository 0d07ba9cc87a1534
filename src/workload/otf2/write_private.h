// SPDX-License-Identifier: BSD-3-Clause
// What the parts of the archive writer share.
#ifndef WATTIF_WORKLOAD_OTF2_WRITE_PRIVATE_H
#define WATTIF_WORKLOAD_OTF2_WRITE_PRIVATE_H

#include <otf2/otf2.h>

#include "base/map.h"
#include "record/timeline.h"
#include "workload/otf2/write_archive.h"

enum {
    ATTRIBUTE_PEER,
    ATTRIBUTE_IN_PLACE,
    ATTRIBUTE_WILDCARD,
    ATTRIBUTE_POLLS,
    ATTRIBUTE_SEND_MODE,
    ATTRIBUTE_WORK,
    ATTRIBUTE_OFF_CPU,
};
enum { PARAMETER_BYTES_TO, PARAMETER_BYTES_FROM };

// Group 0 lists each rank's location, so groups.items[i] has the reference i + 1.
enum { LOCATIONS_GROUP = 0, NO_GROUP = 0 };

struct written_region {
    bool is_user;
    uint8_t role; // of an MPI call
    char name[sizeof "user:" + UINT8_MAX];
};

struct written_group {
    uint32_t size;
    uint32_t *members;
};

struct written_communicator {
    OTF2_GroupRef group;
    OTF2_GroupRef remote_group; // or NO_GROUP
    OTF2_CommRef parent;
};

struct written_location {
    uint32_t rank;
    uint32_t thread;
    uint64_t event_count;
};

// Definitions are collected while the events are written. An index is the reference, except of a
// group.
struct writer {
    const struct spool_job *job;
    struct timeline timeline;
    struct archive_progress progress;
    struct archive_summary *summary;
    uint64_t end_ns;
    const struct work_clock *clock;
    struct spool_work work; // of all ranks

    OTF2_Archive *archive;
    OTF2_AttributeList *attributes; // for the next event, which empties it
    OTF2_ErrorCode failure;         // the first; see writer_check

    ARRAY(struct written_region) regions;
    ARRAY(struct written_group) groups;
    ARRAY(struct written_communicator) communicators;
    ARRAY(struct written_location) locations; // by rank, then by thread
    struct map region_by_name;
    struct map user_region_by_key;
    struct map group_by_hash;
    struct map communicator_by_key;
    bool is_out_of_memory;
};

// Calls are checked in bulk: the first failure is kept, and looked at after each block.
static inline void writer_check(struct writer *writer, OTF2_ErrorCode code)
{
    if (code != OTF2_SUCCESS && writer->failure == OTF2_SUCCESS) {
        writer->failure = code;
    }
}

// An empty value is left out.
static inline void writer_set_property(struct writer *writer, const char *name, const char *value)
{
    if (*value) {
        writer_check(writer, OTF2_Archive_SetProperty(writer->archive, name, value, true));
    }
}

wattif_status writer_status(const struct writer *writer, wattif_error *err);

// What one rank's numbers mean in the archive.
struct rank_names {
    ARRAY(struct spool_function) functions;
    ARRAY(OTF2_RegionRef) regions; // by function; OTF2_UNDEFINED_REGION until it is called
    ARRAY(OTF2_CommRef) communicators;
};

// A thread's time since its latest call.
struct stretch {
    bool has_visits;
    uint64_t wall_ns; // less pauses, and the time off the CPU that has been written
    uint64_t cpu_ns;
    uint64_t unrecorded_cpu_ns; // beyond that, as the latest visit's begin or end told
};

struct open_visit {
    OTF2_RegionRef region;
    uint16_t depth;
    bool is_marker;
};

// One thread's events, on their way into the archive.
struct event_stream {
    struct writer *writer;
    struct rank_names *names;
    const struct host_clock *clock;
    OTF2_EvtWriter *events;
    bool is_main;

    // The call whose Leave is still to be written, and a pause that followed it.
    bool has_call;
    bool is_unmodelled;
    struct spool_record call;
    uint64_t enter_ns;
    uint64_t leave_ns; // between calls, the time of the latest event
    uint64_t now_ns;   // one of the two
    struct spool_interval pause;
    uint64_t work; // before the next call or marker
    struct stretch stretch;

    struct open_visit visits[SPOOL_VISIT_DEPTHS]; // ever deeper
    size_t visit_count;
};

// False if a record makes no sense.
bool stream_write(struct event_stream *stream, const struct spool_record *records, size_t count);
void stream_finish(struct event_stream *stream);

// Ends the latest call and any pause, and moves `leave_ns` on to `ticks`.
void stream_advance(struct event_stream *stream, uint64_t ticks);

void stream_add_work(struct event_stream *stream, struct spool_work work);
// What the next event tells of the time before it, or NULL if there is nothing to tell.
OTF2_AttributeList *stream_work_attributes(struct event_stream *stream, bool takes_work);

void writer_define_user_region(struct writer *writer, uint64_t key, const char *name, size_t bytes);
// A visit's begin or end. False if it makes no sense.
bool stream_write_edge(struct event_stream *stream, const struct spool_record *record);
// Those at `depth` or deeper.
void stream_end_visits(struct event_stream *stream, uint16_t depth);

wattif_status write_rank(struct writer *writer, uint32_t rank, wattif_error *err);
void write_definitions(struct writer *writer);
// After all ranks.
void write_clock(struct writer *writer);

#endif
