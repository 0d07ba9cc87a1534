// SPDX-License-Identifier: BSD-3-Clause
// Makes the spool, runs the command, and turns what the ranks wrote into archives.
#include "campaign/traced_run.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "campaign/diagnosis.h"
#include "campaign/environment.h"
#include "campaign/trace_folder.h"
#include "record/launcher.h"

// How long to wait for the files of ranks that outlive our own program. After a failure, a launcher
// soon kills us all.
static const double patience_seconds = 60;
static const double patience_after_failure_seconds = 0.3;

struct conversion {
    const struct traced_run *run;
    uint64_t total_bytes;
    uint64_t done_bytes;
};

// Inside a launcher, every rank's wattif must arrive at the same name.
static wattif_status make_spool(const char *trace_folder, struct launcher_place place,
                                struct path *spool, wattif_error *err)
{
    const char *chosen = getenv("WATTIF_SPOOL");
    const char *parent = chosen && *chosen ? chosen : trace_folder;
    struct path absolute;
    if (files_make_folders(parent) && realpath(parent, absolute.text)) {
        struct label shared = label_format(TRACE_FOLDER_HIDDEN "spool-%016" PRIx64,
                                           hash_text(place.job, trace_folder));
        *spool = path_join(absolute.text,
                           place.size > 1 ? shared.text : TRACE_FOLDER_HIDDEN "spool-XXXXXX");
        if (place.size > 1 ? mkdir(spool->text, 0700) == 0 || errno == EEXIST
                           : mkdtemp(spool->text) != NULL) {
            return WATTIF_OK;
        }
    }
    *spool = (struct path){0};
    return error_set(err, WATTIF_ESYSTEM,
                     "cannot make a spool in '%s': %s; point WATTIF_SPOOL at a folder that all "
                     "hosts can write in",
                     parent, strerror(errno));
}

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
    double start = process_clock_seconds();
    for (;;) {
        wattif_status status = spool_read(folder, spool, err);
        double waited = process_clock_seconds() - start;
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
    if (conversion->run->show_progress) {
        conversion->run->show_progress((double)conversion->done_bytes /
                                       (double)conversion->total_bytes);
    }
    return !process_interrupted();
}

static wattif_status write_archives(const struct traced_run *run, const struct spool *spool,
                                    const char *staged, struct traced_job *jobs, wattif_error *err)
{
    struct conversion conversion = {.run = run};
    for (size_t i = 0; i < spool->jobs.count; i++) {
        for (uint32_t rank = 0; rank < spool->jobs.items[i].size; rank++) {
            conversion.total_bytes += spool->jobs.items[i].ranks[rank].file_bytes;
        }
    }
    wattif_status status = WATTIF_OK;
    for (size_t i = 0; status == WATTIF_OK && i < spool->jobs.count; i++) {
        status =
            archive_write(&spool->jobs.items[i], trace_folder_of_job(staged, i).text,
                          (struct archive_progress){advance, &conversion}, &jobs[i].summary, err);
    }
    return status;
}

static wattif_status convert(const struct traced_run *run, const struct spool *spool,
                             struct run_outcome *outcome, wattif_error *err)
{
    size_t job_count = spool->jobs.count;
    if (!ARRAY_RESERVE(outcome->jobs, job_count)) {
        return error_no_memory(err);
    }
    struct traced_job *jobs = outcome->jobs.items;
    struct path staged = path_join(run->folder, TRACE_FOLDER_HIDDEN "new-XXXXXX");
    wattif_status status = mkdtemp(staged.text)
                               ? write_archives(run, spool, staged.text, jobs, err)
                               : error_set(err, WATTIF_ESYSTEM, "%s", strerror(errno));
    if (status != WATTIF_OK) {
        files_remove_tree(staged.text);
        error_prefix(err, "cannot write the trace in '%s': ", run->folder);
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
    status = trace_folder_install(run->folder, staged.text, job_count, is_complete, &place, err);
    if (status != WATTIF_OK) {
        return status;
    }
    files_remove_tree(staged.text);
    for (size_t i = 0; i < job_count; i++) {
        jobs[i].folder = trace_folder_of_job(place.text, i);
    }
    outcome->jobs.count = job_count;
    outcome->kept_earlier_trace = strcmp(place.text, run->folder) != 0;
    return WATTIF_OK;
}

static wattif_status collect(const struct traced_run *run, const char *spool_folder, bool is_inside,
                             struct run_outcome *outcome, wattif_error *err)
{
    double patience =
        outcome->end.exit_status == 0 ? patience_seconds : patience_after_failure_seconds;
    struct spool spool = {0};
    wattif_status status = await_spool(spool_folder, is_inside ? patience : 0, &spool, err);
    outcome->untraced = spool.notes;
    spool.notes = (struct notes){0};
    if (status == WATTIF_OK && spool.jobs.count > 0) {
        status = convert(run, &spool, outcome, err);
    } else if (status == WATTIF_OK) {
        outcome->kept_earlier_trace = archive_is_ours(run->folder);
        if (outcome->untraced.lines.count == 0) {
            diagnose_silence(run->command, outcome->end, &outcome->untraced);
        }
    }
    spool_clear(&spool);
    return status;
}

static bool prepare_child(const void *environment)
{
    return environment_apply(environment);
}

wattif_status traced_run_execute(const struct traced_run *run, struct run_outcome *outcome,
                                 wattif_error *err)
{
    struct launcher_place place = launcher_place();
    bool is_inside = place.size > 1;
    outcome->speaks = place.rank == 0;
    struct environment environment = {.launcher = is_inside ? NULL : run->command};
    bool made_folder = false;

    process_hold_signals();
    wattif_status status = environment_find_probe(&environment, err);
    if (status == WATTIF_OK) {
        status = trace_folder_prepare(run->folder, &made_folder, err);
    }
    if (status == WATTIF_OK) {
        status = make_spool(run->folder, place, &environment.spool, err);
    }

    if (status == WATTIF_OK) {
        outcome->end = process_run(run->command, prepare_child, &environment);
        outcome->has_started = outcome->end.start_errno == 0;
    }
    if (outcome->has_started && outcome->speaks) {
        status = collect(run, environment.spool.text, is_inside, outcome, err);
    }
    if (outcome->speaks) {
        files_remove_tree(environment.spool.text);
    } else {
        rmdir(environment.spool.text); // if we made it anew after rank 0 had finished
    }
    if (made_folder && !is_inside) {
        rmdir(run->folder); // if it is still empty
    }
    process_release_signals();
    return status;
}

void run_outcome_clear(struct run_outcome *outcome)
{
    free(outcome->jobs.items);
    notes_clear(&outcome->untraced);
    *outcome = (struct run_outcome){0};
}
