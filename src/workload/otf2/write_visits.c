// SPDX-License-Identifier: BSD-3-Clause
// Writes visits to the program's regions. A visit's begin or end may be missing from the records,
// so their depths decide what is open.
#include <stdio.h>
#include <strings.h>

#include "workload/otf2/write_private.h"

void writer_define_user_region(struct writer *writer, uint64_t key, const char *name, size_t bytes)
{
    if (map_find(&writer->user_region_by_key, key)) {
        return;
    }
    // Readers know MPI's calls by their names.
    const char *prefix = bytes >= 4 && strncasecmp(name, "MPI_", 4) == 0 ? "user:" : "";
    struct written_region region = {.is_user = true};
    snprintf(region.name, sizeof region.name, "%s%.*s", prefix, (int)bytes, name);
    writer->is_out_of_memory |= !map_put(&writer->user_region_by_key, key, writer->regions.count) ||
                                !ARRAY_PUSH(writer->regions, region);
}

// A replay heeds the markers of a rank's main thread only. Other work waits for the next call.
static OTF2_AttributeList *work_at(struct event_stream *stream, struct open_visit visit)
{
    return stream_work_attributes(stream, visit.is_marker && stream->is_main);
}

void stream_end_visits(struct event_stream *stream, uint16_t depth)
{
    struct writer *writer = stream->writer;
    while (stream->visit_count > 0 && stream->visits[stream->visit_count - 1].depth >= depth) {
        struct open_visit visit = stream->visits[--stream->visit_count];
        writer_check(writer, OTF2_EvtWriter_Leave(stream->events, work_at(stream, visit),
                                                  stream->leave_ns, visit.region));
    }
    writer->end_ns = MAX(writer->end_ns, stream->leave_ns);
}

bool stream_write_edge(struct event_stream *stream, const struct spool_record *record)
{
    struct writer *writer = stream->writer;
    const uint64_t *region = map_find(&writer->user_region_by_key, record->edge.region);
    if (!region || record->code >= SPOOL_VISIT_DEPTHS) {
        return false;
    }
    stream_advance(stream, record->edge.ticks);
    stream->stretch.has_visits = true;
    stream->stretch.unrecorded_cpu_ns = UINT64_C(1000) * record->cpu_us;
    stream_end_visits(stream, record->code);
    if (record->kind == RECORD_VISIT_BEGIN) {
        struct open_visit visit = {(OTF2_RegionRef)*region, record->code,
                                   record->flags & FLAG_EXACT};
        stream->visits[stream->visit_count++] = visit;
        writer_check(writer, OTF2_EvtWriter_Enter(stream->events, work_at(stream, visit),
                                                  stream->leave_ns, visit.region));
    }
    return true;
}
