// SPDX-License-Identifier: BSD-3-Clause
// Reads the M, S, T and E directives, and looks up what they change.
#include "workload/edits.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "workload/workload.h"

static const double LEAST_SPEEDUP = 1e-9;

static wattif_status read_sizes(struct words *words, struct size_change *out, wattif_error *err)
{
    wattif_status status = word_as_count(words_next(words), "the size to change", 0,
                                         WORKLOAD_MOST_BYTES, &out->from_bytes, err);
    return status != WATTIF_OK ? status
                               : word_as_count(words_next(words), "the new size", 0,
                                               WORKLOAD_MOST_BYTES, &out->to_bytes, err);
}

static wattif_status read_size_cap(struct words *words, struct job_edits *job, wattif_error *err)
{
    job->caps_sizes = true;
    return read_sizes(words, &job->size_cap, err);
}

static wattif_status read_size_swap(struct words *words, struct job_edits *job, wattif_error *err)
{
    struct size_change swap;
    wattif_status status = read_sizes(words, &swap, err);
    return status != WATTIF_OK || ARRAY_PUSH(job->size_swaps, swap) ? status : error_no_memory(err);
}

static wattif_status read_time_cap(struct words *words, struct job_edits *job, wattif_error *err)
{
    double seconds = 0;
    wattif_status status = word_as_number(words_next(words), "the limit", 0, &job->time_limit, err);
    if (status == WATTIF_OK) {
        status = word_as_number(words_next(words), "the new time", 0, &seconds, err);
    }
    job->caps_times = true;
    job->capped_ps = ps_from_seconds(seconds);
    return status;
}

static wattif_status read_named_time(struct words *words, struct job_edits *job, wattif_error *err)
{
    const char *name = words_next(words);
    if (!name) {
        return error_set(err, WATTIF_EINPUT, "the name is missing");
    }
    if (strcmp(name, "scale_all") == 0) {
        return word_as_number(words_next(words), "the factor", LEAST_SPEEDUP, &job->speedup, err);
    }
    double seconds = 0;
    wattif_status status = word_as_number(words_next(words), "the time", -INFINITY, &seconds, err);
    if (status != WATTIF_OK) {
        return status;
    }
    struct named_time time = {strdup(name), ps_from_seconds(MAX(seconds, 0))};
    if (!time.name || !ARRAY_PUSH(job->times, time)) {
        free(time.name);
        return error_no_memory(err);
    }
    return WATTIF_OK;
}

static const struct directive {
    const char *form;
    bool names_job;
    wattif_status (*read)(struct words *words, struct job_edits *job, wattif_error *err);
} directives[] = {
    {"M JOB LIMIT_BYTES NEW_BYTES", true, read_size_cap},
    {"S JOB OLD_BYTES NEW_BYTES", true, read_size_swap},
    {"T LIMIT NEW_SECONDS", false, read_time_cap},
    {"E JOB NAME SECONDS, or E JOB scale_all FACTOR", true, read_named_time},
};

static const struct directive *find_directive(const char *word)
{
    for (size_t i = 0; strlen(word) == 1 && i < COUNT_OF(directives); i++) {
        if (toupper((unsigned char)*word) == *directives[i].form) {
            return &directives[i];
        }
    }
    return NULL;
}

bool edits_is_directive(const char *word)
{
    return find_directive(word) != NULL;
}

wattif_status edits_read_directive(const char *letter, struct words *words, struct job_edits *jobs,
                                   size_t job_count, wattif_error *err)
{
    const struct directive *directive = find_directive(letter);
    if (!directive) {
        return error_set(err, WATTIF_EINPUT, "'%.80s' is not a directive; those are M, S, T and E",
                         letter);
    }
    uint64_t job = 0;
    wattif_status status = WATTIF_OK;
    if (directive->names_job) {
        status = word_as_count(words_next(words), "the job", 0, job_count - 1, &job, err);
    }
    if (status == WATTIF_OK) {
        status = directive->read(words, &jobs[job], err);
    }
    for (size_t j = 1; !directive->names_job && j < job_count; j++) {
        jobs[j].caps_times = true;
        jobs[j].time_limit = jobs->time_limit;
        jobs[j].capped_ps = jobs->capped_ps;
    }
    if (status == WATTIF_EINPUT) {
        error_append(err, "; write %s", directive->form);
    }
    return status;
}

bool edits_are_empty(const struct job_edits *edits)
{
    return edits->iterations <= 1 && !edits->caps_sizes && edits->size_swaps.count == 0 &&
           !edits->caps_times && edits->speedup == 0 && edits->times.count == 0;
}

void edits_clear(struct job_edits *edits)
{
    for (size_t i = 0; i < edits->times.count; i++) {
        free(edits->times.items[i].name);
    }
    free(edits->times.items);
    free(edits->size_swaps.items);
    *edits = (struct job_edits){0};
}

uint64_t edits_capped_size(const struct job_edits *edits, uint64_t bytes)
{
    bool is_capped = edits->caps_sizes && bytes >= edits->size_cap.from_bytes;
    return is_capped ? edits->size_cap.to_bytes : bytes;
}

uint64_t edits_size(const struct job_edits *edits, uint64_t bytes)
{
    bytes = edits_capped_size(edits, bytes);
    for (size_t i = edits->size_swaps.count; i-- > 0;) {
        if (edits->size_swaps.items[i].from_bytes == bytes) {
            return edits->size_swaps.items[i].to_bytes;
        }
    }
    return bytes;
}

const ps_t *edits_time_of(const struct job_edits *edits, const char *name)
{
    for (size_t i = edits->times.count; i-- > 0;) {
        if (strcmp(edits->times.items[i].name, name) == 0) {
            return &edits->times.items[i].duration;
        }
    }
    return NULL;
}
