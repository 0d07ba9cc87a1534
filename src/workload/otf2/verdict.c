// SPDX-License-Identifier: BSD-3-Clause
// Sums up an archive that was read, and judges whether it can be replayed.
#include <math.h>

#include "base/units.h"
#include "workload/otf2/reader_private.h"

// Smaller shares of the ranks' time are not worth a warning.
static const double NOTABLE_SHARE = 0.001;

static double seconds(const struct reader *reader, uint64_t ticks)
{
    return (double)ticks / (double)reader->trace->definitions.ticks_per_second;
}

static void summarise(struct reader *reader)
{
    const struct definitions *definitions = &reader->trace->definitions;
    const struct milestones *at = &reader->events.milestones;
    struct trace_summary *summary = &reader->summary;
    uint64_t end = at->last_finalize ? at->last_finalize : at->last;
    summary->format = "otf2";
    summary->ranks = definitions->ranks;
    summary->hosts = definitions->hosts;
    summary->locations = definitions->locations.count;
    summary->span_seconds = at->last > at->first ? seconds(reader, at->last - at->first) : 0;
    summary->recorded_seconds = at->first_init <= end ? seconds(reader, end - at->first_init) : NAN;
    summary->compute_seconds = seconds(reader, reader->translator.compute_ticks);
    summary->mpi_seconds = seconds(reader, reader->translator.mpi_ticks);
    summary->unmodelled_seconds = seconds(reader, reader->translator.unmodelled_ticks);
    summary->clock = reader->archive.clock;
    for (uint32_t rank = 0; rank < summary->ranks; rank++) {
        double own = seconds(reader, reader->trace->facts[rank].compute_ticks);
        reader->trace->recorded[rank] =
            (struct rank_times){own, seconds(reader, reader->trace->facts[rank].mpi_ticks)};
        summary->min_compute_seconds = rank ? fmin(summary->min_compute_seconds, own) : own;
        summary->max_compute_seconds = fmax(summary->max_compute_seconds, own);
    }
    summary->knows_each_rank = summary->ranks > 0;
}

static void judge(struct reader *reader)
{
    const struct translator *translator = &reader->translator;
    struct trace_summary *summary = &reader->summary;
    if (summary->ranks == 0) {
        error_format(&summary->refusal, "it has no MPI ranks, so there is no traffic to predict");
    } else if (*reader->archive.incomplete.text) {
        error_format(&summary->refusal, "it is incomplete (%s); record it again",
                     reader->archive.incomplete.text);
    } else if (reader->archive.has_bare_collectives) {
        error_format(&summary->refusal, "it is a replay's timeline, which lacks the traffic of its "
                                        "collectives; replay the original workload");
    } else if (reader->is_eztrace &&
               (translator->unfinished_receives > 0 || translator->bare_exchanges > 0 ||
                summary->receives < summary->sends)) {
        error_format(&summary->refusal,
                     "EZTrace did not record all its receives (%s sends, %s receives, %s "
                     "MPI_Sendrecv calls without messages); record it with 'wattif run --trace'",
                     format_count(summary->sends).text, format_count(summary->receives).text,
                     format_count(translator->bare_exchanges).text);
    } else if (translator->status != WATTIF_OK) {
        summary->refusal = translator->problem;
    } else if (reader->trace->collectives.incomplete > 0) {
        uint64_t count = reader->trace->collectives.incomplete;
        error_format(&summary->refusal,
                     "it has %s collective%s that only some members recorded; record all ranks "
                     "over the same part of the run",
                     format_count(count).text, plural(count));
    }
}

static void note_clock(const struct trace_summary *summary, const char *name, struct notes *notes)
{
    if (!work_clock_is_wall(&summary->clock) &&
        summary->unmodelled_seconds > summary->compute_seconds * NOTABLE_SHARE) {
        notes_add(notes,
                  "%s: only the wall clock can time fixed delays, so %s of them over all ranks "
                  "include any noise and waiting",
                  name, format_seconds(summary->unmodelled_seconds).text);
    }
    if (summary->clock.has_untimed_threads) {
        notes_add(notes, "%s: " WORK_CLOCK_THREADS_WARNING, name);
    }
}

static void note_doubts(struct reader *reader, struct notes *notes)
{
    struct stored_trace *trace = reader->trace;
    const char *name = trace->workload.name;
    const struct trace_summary *summary = &reader->summary;
    double total_s = summary->compute_seconds + summary->mpi_seconds;
    double paused_s = seconds(reader, reader->translator.paused_ticks);
    if (summary->unmodelled_seconds > total_s * NOTABLE_SHARE) {
        notes_add(notes,
                  "%s: %.1f%% of the ranks' time is in MPI calls that are kept as fixed delays "
                  "(one-sided, I/O, or recorded without their traffic)",
                  name, 100 * summary->unmodelled_seconds / total_s);
    }
    note_clock(summary, name, notes);
    if (paused_s > total_s * NOTABLE_SHARE) {
        notes_add(notes,
                  "%s: for %.1f%% of the ranks' time recording was off or the tracer was writing; "
                  "that time is left out",
                  name, 100 * paused_s / (total_s + paused_s));
    }
    if (trace->collectives.estimated > 0) {
        notes_add(notes,
                  "%s: MPI_Alltoallv has only totals, so its traffic per pair is an estimate",
                  name);
    }
    if (*reader->archive.unseen.text) {
        notes_add(notes, "%s: the program used %s, whose traffic is not in the trace", name,
                  reader->archive.unseen.text);
    }
    uint64_t unreceived = 0;
    for (uint32_t rank = 0; rank < summary->ranks; rank++) {
        const struct rank_facts *facts = &trace->facts[rank];
        trace->hides_receives[rank] = facts->lost_receives && facts->messages_ahead > 0;
        unreceived += (uint64_t)MAX(facts->messages_ahead, 0);
    }
    if (unreceived > 0 && !*summary->refusal.text) {
        notes_add(notes, "%s: the trace shows no receive for %s message%s", name,
                  format_count(unreceived).text, plural(unreceived));
    }
}

void reader_conclude(struct reader *reader, struct notes *notes)
{
    summarise(reader);
    judge(reader);
    note_doubts(reader, notes);
}
