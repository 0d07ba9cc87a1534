// SPDX-License-Identifier: BSD-3-Clause
// Turns what the ranks of a traced run wrote into archives.
#include "campaign/archives.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/host.h"
#include "base/shelter.h"
#include "base/text.h"
#include "campaign/command_line.h"
#include "campaign/trace_folder.h"

// How long to wait for the files of ranks that outlive our own program. After a failure, a launcher
// soon kills us all.
static const double patience_seconds = 60;
static const double patience_after_failure_seconds = 0.3;

// Shared with the process that writes an archive.
struct conversion {
    const struct tracing *tracing;
    const struct spool_job *job;
    struct work_clock clock;
    struct path folder;
    uint64_t total_bytes;
    _Atomic uint64_t done_bytes;
    atomic_bool is_interrupted;
    struct archive_summary summary;
    wattif_status status;
    wattif_error err;
};

static bool is_settled(const struct spool *spool)
{
    for (size_t i = 0; i < spool->jobs.count; i++) {
        if (!spool_job_settled(&spool->jobs.items[i])) {
            return false;
        }
    }
    return true;
}

static wattif_status await_spool(const char *folder, double patience, struct spool *spool,
                                 wattif_error *err)
{
    double start = host_steady_seconds();
    for (;;) {
        wattif_status status = spool_read(folder, spool, err);
        double waited = host_steady_seconds() - start;
        if (status != WATTIF_OK || is_settled(spool) || waited >= patience ||
            process_interrupted()) {
            return status;
        }
        spool_clear(spool);
        process_sleep(MIN(0.002 + waited / 2, 1));
    }
}

static bool advance(void *context, uint64_t bytes)
{
    struct conversion *conversion = context;
    conversion->done_bytes += bytes;
    return !conversion->is_interrupted;
}

static void write_archive(void *context)
{
    struct conversion *conversion = context;
    wattif_error err = {""};
    conversion->status =
        archive_write(conversion->job, &conversion->clock, conversion->folder.text,
                      (struct archive_progress){advance, conversion}, &conversion->summary, &err);
    conversion->err = err;
}

static void watch_writing(void *context)
{
    struct conversion *conversion = context;
    conversion->is_interrupted = process_interrupted();
    if (conversion->tracing->show_progress && conversion->done_bytes > 0) {
        conversion->tracing->show_progress((double)conversion->done_bytes /
                                           (double)conversion->total_bytes);
    }
}

static wattif_status write_archives(const struct tracing *tracing, const struct spool *spool,
                                    const char *staged, struct traced_job *jobs, wattif_error *err)
{
    struct conversion conversion = {.tracing = tracing, .clock = tracing->clock};
    for (size_t i = 0; i < spool->jobs.count; i++) {
        for (uint32_t rank = 0; rank < spool->jobs.items[i].size; rank++) {
            conversion.total_bytes += spool->jobs.items[i].ranks[rank].file_bytes;
        }
    }
    // A quiet run's time does not say how much of it was each job's.
    conversion.clock.quiet_seconds = spool->jobs.count == 1 ? tracing->clock.quiet_seconds : 0;
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && i < spool->jobs.count; i++) {
        conversion.job = &spool->jobs.items[i];
        conversion.folder = trace_folder_of_job(staged, i);
        conversion.status = error_set(&conversion.err, WATTIF_ESYSTEM,
                                      "its writer was killed, or ran out of memory");
        if (!shelter_run(
                (struct shelter){&conversion, sizeof conversion, write_archive, watch_writing})) {
            return error_set(err, WATTIF_ESYSTEM, "%s", strerror(errno));
        }
        jobs[i].summary = conversion.summary;
        status = conversion.status;
        *err = conversion.err;
    }
    return status;
}

static wattif_status convert(const struct tracing *tracing, const struct spool *spool,
                             struct archives *archives, wattif_error *err)
{
    size_t job_count = spool->jobs.count;
    if (!ARRAY_RESERVE(archives->jobs, job_count)) {
        return error_no_memory(err);
    }
    struct traced_job *jobs = archives->jobs.items;
    struct path staged = path_join(tracing->folder, TRACE_FOLDER_HIDDEN "new-XXXXXX");
    wattif_status status = mkdtemp(staged.text)
                               ? write_archives(tracing, spool, staged.text, jobs, err)
                               : error_set(err, WATTIF_ESYSTEM, "%s", strerror(errno));
    if (status != WATTIF_OK) {
        files_remove_tree(staged.text);
        error_prefix(err, "cannot write the trace in '%s': ", tracing->folder);
        if (!process_interrupted()) {
            error_append(err, "; make room there, or give --trace a folder on another disk");
        }
        return status;
    }
    bool is_complete = true;
    for (size_t i = 0; i < job_count; i++) {
        is_complete &= jobs[i].summary.is_complete;
    }
    struct path place;
    status =
        trace_folder_install(tracing->folder, staged.text, job_count, is_complete, &place, err);
    if (status != WATTIF_OK) {
        return status;
    }
    files_remove_tree(staged.text);
    for (size_t i = 0; i < job_count; i++) {
        jobs[i].folder = trace_folder_of_job(place.text, i);
    }
    archives->jobs.count = job_count;
    archives->kept_earlier_trace = strcmp(place.text, tracing->folder) != 0;
    return WATTIF_OK;
}

wattif_status archives_collect(const struct tracing *tracing, struct archives *archives,
                               wattif_error *err)
{
    double patience = !tracing->is_inside_launcher    ? 0
                      : tracing->end.exit_status == 0 ? patience_seconds
                                                      : patience_after_failure_seconds;
    struct spool spool = {0};
    wattif_status status = await_spool(tracing->spool, patience, &spool, err);
    archives->untraced = spool.notes;
    spool.notes = (struct notes){0};
    if (status == WATTIF_OK && spool.jobs.count > 0) {
        status = convert(tracing, &spool, archives, err);
    } else if (status == WATTIF_OK) {
        archives->kept_earlier_trace = archive_is_ours(tracing->folder);
        if (archives->untraced.lines.count == 0) {
            command_explain_silence(tracing->command, tracing->end, &archives->untraced);
        }
    }
    spool_clear(&spool);
    return status;
}

void archives_clear(struct archives *archives)
{
    free(archives->jobs.items);
    notes_clear(&archives->untraced);
    *archives = (struct archives){0};
}
