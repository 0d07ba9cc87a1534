// SPDX-License-Identifier: BSD-3-Clause
// Writes the attributes that tell a thread's work from the rest of its time between two calls.
#include "workload/otf2/write_private.h"

// Less may be the probe's own work, which no CPU time includes.
enum { LEAST_OFF_CPU_NS = 10000 };

void stream_add_work(struct event_stream *stream, struct spool_work work)
{
    struct writer *writer = stream->writer;
    stream->work += work_clock_is_cpu(writer->clock) ? work.cpu_ns : work.count;
    stream->stretch.cpu_ns += work.cpu_ns;
    stream->stretch.unrecorded_cpu_ns = 0;
    writer->work.cpu_ns += work.cpu_ns;
    writer->work.count += work.count;
}

static uint64_t take_off_cpu_ns(struct stretch *stretch)
{
    uint64_t cpu_ns = stretch->cpu_ns + stretch->unrecorded_cpu_ns;
    uint64_t off_ns = stretch->wall_ns - MIN(cpu_ns, stretch->wall_ns);
    if (!stretch->has_visits || off_ns < LEAST_OFF_CPU_NS) {
        return 0;
    }
    stretch->wall_ns = cpu_ns;
    return off_ns;
}

static void add(struct writer *writer, OTF2_AttributeRef attribute, uint64_t amount)
{
    if (amount > 0) {
        writer_check(writer, OTF2_AttributeList_AddUint64(writer->attributes, attribute, amount));
    }
}

OTF2_AttributeList *stream_work_attributes(struct event_stream *stream, bool takes_work)
{
    struct writer *writer = stream->writer;
    if (work_clock_is_wall(writer->clock)) {
        return NULL;
    }
    uint64_t work = takes_work ? stream->work : 0;
    uint64_t off_ns = take_off_cpu_ns(&stream->stretch);
    stream->work -= work;
    add(writer, ATTRIBUTE_WORK, work);
    add(writer, ATTRIBUTE_OFF_CPU, off_ns);
    return work > 0 || off_ns > 0 ? writer->attributes : NULL;
}
