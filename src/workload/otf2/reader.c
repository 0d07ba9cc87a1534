// SPDX-License-Identifier: BSD-3-Clause
// Reads an OTF2 archive rank by rank.
#include "workload/otf2/reader.h"

#include <math.h>

#include "base/units.h"
#include "workload/otf2/computing.h"
#include "workload/otf2/dialect.h"
#include "workload/otf2/errors.h"
#include "workload/otf2/reader_private.h"

static void tell_progress(void *context, uint64_t events)
{
    const struct reader *reader = context;
    if (reader->options->progress && events <= reader->announced_events) {
        double share = (double)events / (double)MAX(reader->announced_events, 1);
        reader->options->progress(reader->options->context, share);
    }
}

static bool prepare(struct reader *reader)
{
    struct stored_trace *trace = reader->trace;
    const char *creator = reader->archive.creator.text;
    bool is_ours = text_starts_with(creator, DIALECT_CREATOR " ");
    bool is_scorep = text_starts_with(creator, "Score-P");
    reader->is_eztrace = trace->definitions.has_eztrace_regions;
    reader->summary.producer = label_format("%s", reader->is_eztrace ? "EZTrace"
                                                  : *creator         ? creator
                                                                     : "unknown");
    trace->edits = reader->options->edits;
    trace->collectives.sizes_are_blocks = reader->is_eztrace;
    trace->collectives.lists_peer_sizes = is_ours;

    size_t ranks = (size_t)trace->definitions.ranks + 1;
    trace->facts = calloc(ranks, sizeof *trace->facts);
    trace->recorded = calloc(ranks, sizeof *trace->recorded);
    trace->hides_receives = calloc(ranks, sizeof *trace->hides_receives);
    trace->buffers = calloc(ranks, sizeof *trace->buffers);
    trace->ops = spill_create();
    trace->held = calloc(ranks, sizeof *trace->held);
    for (size_t rank = 0; trace->held && rank < ranks; rank++) {
        trace->held[rank] =
            reader->keeps_all || (rank < reader->wanted_count && reader->wanted[rank]);
    }
    const struct work_clock *clock = &reader->archive.clock;
    bool has_work = !work_clock_is_wall(clock);
    reader->translator = (struct translator){
        .definitions = &trace->definitions,
        .edits = trace->edits,
        .collectives = &trace->collectives,
        .ops = trace->ops,
        .held = trace->held,
        .facts = trace->facts,
        .ticks_per_work =
            has_work ? (double)trace->definitions.ticks_per_second / clock->per_second : 0,
    };
    reader->events = (struct event_reading){
        .reader = reader->archive.reader,
        .stem = reader->archive.stem,
        .definitions = &trace->definitions,
        .needs_local_definitions = is_scorep,
        .has_work = has_work,
        .reports_all_regions = computing_needs_tasks(trace->edits),
        .trusts_event_counts = is_scorep || is_ours,
        .summary = &reader->summary,
        .milestones = {.first = UINT64_MAX, .first_init = UINT64_MAX},
        .progress = tell_progress,
        .context = reader,
    };
    return trace->facts && trace->recorded && trace->hides_receives && trace->buffers &&
           trace->ops && trace->held && collective_store_open(&trace->collectives);
}

static wattif_status read_locations(struct reader *reader, wattif_error *err)
{
    const struct location *locations = reader->trace->definitions.locations.items;
    size_t count = reader->trace->definitions.locations.count;
    for (size_t i = 0; i < count; i++) {
        OTF2_Reader_SelectLocation(reader->archive.reader, locations[i].id);
        reader->announced_events += locations[i].events;
    }
    OTF2_Reader_OpenDefFiles(reader->archive.reader);
    OTF2_ErrorCode code = OTF2_Reader_OpenEvtFiles(reader->archive.reader);
    if (code != OTF2_SUCCESS) {
        return error_set(err, WATTIF_EINPUT, "cannot open its events (%s)", otf2_cause(code));
    }
    wattif_status status = WATTIF_OK;
    for (size_t first = 0, end = 0; status == WATTIF_OK && first < count; first = end) {
        uint32_t rank = locations[first].rank;
        do {
            end++;
        } while (end < count && rank != NO_RANK && locations[end].rank == rank);
        status = rank == NO_RANK ? events_read(&reader->events, &locations[first], NULL, NULL, err)
                                 : threads_read(&reader->events, &reader->translator,
                                                &locations[first], end - first, err);
    }
    if (status == WATTIF_OK && reader->translator.status == WATTIF_ENOMEM) {
        return error_no_memory(err);
    }
    return status == WATTIF_OK ? reader->trace->workload.ops->check(&reader->trace->workload, err)
                               : status;
}

static wattif_status read_archive(struct reader *reader, const char *path, struct notes *notes,
                                  wattif_error *err)
{
    reader->trace = stored_trace_create(path);
    if (!reader->trace) {
        return error_no_memory(err);
    }
    wattif_status status = archive_open(path, &reader->archive, err);
    const struct work_clock *clock = &reader->archive.clock;
    if (status == WATTIF_OK && !work_clock_is_wall(clock) &&
        !(isnormal(clock->per_second) && clock->per_second > 0)) {
        status =
            error_set(err, WATTIF_EINPUT, "its anchor file is damaged (its clock has no rate)");
    }
    if (status == WATTIF_OK) {
        status = definitions_read(&reader->archive, reader->options->names_regions,
                                  &reader->trace->definitions, err);
    }
    if (status == WATTIF_OK) {
        status = prepare(reader) ? read_locations(reader, err) : error_no_memory(err);
    }
    if (status == WATTIF_OK) {
        reader_conclude(reader, notes);
    } else {
        error_prefix(err, "%s: ", path);
    }
    translator_clear(&reader->translator);
    archive_close(&reader->archive);
    return status;
}

wattif_status otf2_summarise(const char *path, const struct trace_options *options,
                             struct trace_summary *out, struct notes *notes, wattif_error *err)
{
    struct reader reader = {.options = options};
    wattif_status status = read_archive(&reader, path, notes, err);
    if (status == WATTIF_OK) {
        *out = reader.summary;
    }
    workload_destroy((struct workload *)reader.trace);
    return status;
}

static wattif_status check_edits(const struct stored_trace *trace, struct notes *notes,
                                 wattif_error *err)
{
    const struct job_edits *edits = trace->edits;
    const char *name = trace->workload.name;
    for (uint32_t rank = 0; edits->iterations > 1 && rank < trace->definitions.ranks; rank++) {
        if (!trace->facts[rank].loop_end_op) {
            return error_set(err, WATTIF_EINPUT,
                             "%s cannot run %u iterations: rank %u has no TRACER_Loop region; ask "
                             "for 1, or mark the loop and record it again",
                             name, edits->iterations, rank);
        }
    }
    if (edits->caps_times && edits->time_limit > 0 && edits->time_limit < 1) {
        notes_add(notes,
                  "%s: on an OTF2 trace the limit of T is in nanoseconds, so %g changes nearly "
                  "every task",
                  name, edits->time_limit);
    }
    for (size_t i = 0; i < edits->times.count; i++) {
        const char *task = edits->times.items[i].name;
        if (strcmp(task, "user_code") != 0) {
            notes_add(notes, "%s: E with the name %s has no effect on an OTF2 trace", name, task);
        } else if (edits->speedup > 0) {
            notes_add(notes, "%s: E with user_code has no effect beside scale_all", name);
        }
    }
    return WATTIF_OK;
}

// Reads the archive again. Operations fall at the same addresses, so only they are exchanged.
static wattif_status hold(struct workload *workload, const bool *ranks, wattif_error *err)
{
    struct stored_trace *trace = (struct stored_trace *)workload;
    bool lacks_some = false;
    for (uint32_t rank = 0; rank < workload->ranks; rank++) {
        lacks_some |= !trace->held[rank] && (!ranks || ranks[rank]);
    }
    if (!lacks_some) {
        return WATTIF_OK;
    }
    struct trace_options options = {.edits = trace->edits};
    struct reader reader = {.options = &options,
                            .wanted = ranks,
                            .wanted_count = ranks ? workload->ranks : 0,
                            .keeps_all = !ranks};
    struct notes repeated = {0};
    wattif_status status = read_archive(&reader, workload->name, &repeated, err);
    if (status == WATTIF_OK &&
        (reader.summary.ranks != workload->ranks ||
         spill_allocate(reader.trace->ops, 0) != spill_allocate(trace->ops, 0))) {
        status =
            error_set(err, WATTIF_EINPUT, "%s changed while it was being read", workload->name);
    }
    if (status == WATTIF_OK) {
        struct spill *old = trace->ops;
        trace->ops = reader.trace->ops;
        reader.trace->ops = old;
        for (uint32_t rank = 0; rank < workload->ranks; rank++) {
            trace->held[rank] = reader.trace->held[rank];
        }
    }
    notes_clear(&repeated);
    workload_destroy((struct workload *)reader.trace);
    return status;
}

wattif_status otf2_load(const char *path, const struct trace_options *options,
                        struct workload **out, struct notes *notes, wattif_error *err)
{
    struct reader reader = {.options = options, .keeps_all = !options->holds_on_demand};
    wattif_status status = read_archive(&reader, path, notes, err);
    if (status == WATTIF_OK && *reader.summary.refusal.text) {
        status = error_set(err, WATTIF_EINPUT, "%s cannot be replayed: %s", path,
                           reader.summary.refusal.text);
    }
    if (status == WATTIF_OK) {
        status = check_edits(reader.trace, notes, err);
    }
    struct workload *workload = (struct workload *)reader.trace;
    if (status != WATTIF_OK) {
        workload_destroy(workload);
        return status;
    }
    workload->hold = options->holds_on_demand ? hold : NULL;
    workload->ranks = reader.summary.ranks;
    workload->hosts = reader.summary.hosts;
    workload->host_of = reader.trace->definitions.host_of;
    workload->hides_receives = reader.trace->hides_receives;
    workload->recorded_seconds = reader.summary.recorded_seconds;
    workload->recorded = reader.trace->recorded;
    workload->is_edited = !edits_are_empty(options->edits);
    workload->clock = reader.summary.clock;
    workload->first_rank_operations = stored_trace_operations(reader.trace, 0);
    for (uint32_t rank = 0; rank < workload->ranks; rank++) {
        workload->operations += stored_trace_operations(reader.trace, rank);
    }
    *out = workload;
    return WATTIF_OK;
}
