// SPDX-License-Identifier: BSD-3-Clause
// Settles the rate of the clock that timed the computing, and names it in the archive.
#include "workload/otf2/dialect.h"
#include "workload/otf2/write_private.h"

// Of the work's CPU time. MPI's own threads take less.
static const double NOTABLE_THREADS_SHARE = 0.1;

static struct work_clock settled(const struct writer *writer)
{
    struct work_clock clock = *writer->clock;
    double count = (double)writer->work.count;
    if (work_clock_is_cpu(&clock)) {
        clock.per_second = 1e9;
    } else if (clock.quiet_seconds > 0 && clock.quiet_ranks == writer->job->size) {
        clock.per_second = count / clock.quiet_seconds;
    } else if (clock.per_second == 0) {
        clock.per_second = 1e9 * count / (double)MAX(writer->work.cpu_ns, 1);
        clock.origin = label_format("estimated from the traced run's own CPU time");
    }
    return clock;
}

static bool has_untimed_threads(const struct writer *writer)
{
    uint64_t others_ns = 0;
    for (uint32_t rank = 0; rank < writer->job->size; rank++) {
        others_ns += writer->job->ranks[rank].header.other_threads_cpu_ns;
    }
    return writer->locations.count == writer->job->size &&
           (double)others_ns > NOTABLE_THREADS_SHARE * (double)writer->work.cpu_ns;
}

void write_clock(struct writer *writer)
{
    struct archive_summary *summary = writer->summary;
    if (work_clock_is_wall(writer->clock)) {
        return;
    }
    if (!work_clock_is_cpu(writer->clock) && writer->work.count == 0) {
        if (summary->is_complete) {
            summary->is_complete = false;
            error_format(&summary->why_incomplete, "no %.40s were counted between the MPI calls",
                         writer->clock->name.text);
            writer_set_property(writer, DIALECT_INCOMPLETE, summary->why_incomplete.text);
        }
        return;
    }
    summary->clock = settled(writer);
    summary->clock.has_untimed_threads = has_untimed_threads(writer);
    writer_set_property(writer, DIALECT_CLOCK, summary->clock.name.text);
    writer_set_property(writer, DIALECT_CLOCK_RATE,
                        label_format("%.17g", summary->clock.per_second).text);
    writer_set_property(writer, DIALECT_CLOCK_ORIGIN, summary->clock.origin.text);
    writer_set_property(writer, DIALECT_UNTIMED_THREADS,
                        summary->clock.has_untimed_threads ? "true" : "");
}
