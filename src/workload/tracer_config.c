// SPDX-License-Identifier: BSD-3-Clause
// Reads a tracer_config: the global map, the number of jobs, the jobs, and then directives.
#include "workload/tracer_config.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/textfile.h"
#include "base/units.h"

static const char *unless_absent(const char *word)
{
    return word && strcmp(word, "NA") != 0 ? word : NULL;
}

static wattif_status read_job(struct words *words, const char *trace, struct tracer_config *config,
                              wattif_error *err)
{
    struct configured_job job = {.trace = trace, .line = words->line};
    job.map = unless_absent(words_next(words));
    uint64_t ranks = 0;
    uint64_t iterations = 0;
    wattif_status status = word_as_count(words_next(words), "the number of ranks", 1,
                                         WORKLOAD_MOST_RANKS, &ranks, err);
    if (status == WATTIF_OK) {
        status = word_as_count(words_next(words), "the number of iterations", 1,
                               EDITS_MOST_ITERATIONS, &iterations, err);
    }
    if (status != WATTIF_OK) {
        words->line = job.line;
        error_append(err, "; a job is written TRACE MAP|NA RANKS ITERATIONS");
        return status;
    }
    job.ranks = (uint32_t)ranks;
    config->edits[config->jobs.count].iterations = (uint32_t)iterations;
    return ARRAY_PUSH(config->jobs, job) ? WATTIF_OK : error_no_memory(err);
}

static wattif_status read_jobs(struct words *words, struct tracer_config *config, wattif_error *err)
{
    uint64_t count = 0;
    wattif_status status =
        word_as_count(words_next(words), "the number of jobs", 1, WORKLOAD_MOST_RANKS, &count, err);
    if (status != WATTIF_OK) {
        error_append(err, "; a tracer_config starts with the global map file or NA, and then the "
                          "number of jobs");
        return status;
    }
    // A job takes several characters, so a wild count allocates nothing to speak of.
    config->edits = calloc(MIN(count, strlen(words->rest) / 4 + 1), sizeof *config->edits);
    status = config->edits ? WATTIF_OK : error_no_memory(err);
    uint32_t count_line = words->line;
    uint64_t ranks = 0;
    for (size_t j = 0; status == WATTIF_OK && j < count; j++) {
        const char *trace = words_next(words);
        if (!trace || (edits_is_directive(trace) && access(trace, F_OK) != 0)) {
            words->line = count_line;
            return error_set(err, WATTIF_EINPUT,
                             "the number of jobs is %s, but the file lists %zu; correct the number",
                             format_count(count).text, j);
        }
        status = read_job(words, trace, config, err);
        if (status == WATTIF_OK && (ranks += config->jobs.items[j].ranks) > WORKLOAD_MOST_RANKS) {
            return error_set(err, WATTIF_EINPUT, "the jobs pass the limit of %s ranks",
                             format_count(WORKLOAD_MOST_RANKS).text);
        }
    }
    return status;
}

static wattif_status read_directives(struct words *words, struct tracer_config *config,
                                     wattif_error *err)
{
    size_t jobs = config->jobs.count;
    for (const char *word; (word = words_next(words));) {
        uint32_t line = words->line;
        wattif_status status = edits_read_directive(word, words, config->edits, jobs, err);
        if (status != WATTIF_OK) {
            words->line = line;
            if (!edits_is_directive(word)) {
                error_append(err, ". If it starts a job, raise the number of jobs, which is %zu",
                             jobs);
            }
            return status;
        }
    }
    return WATTIF_OK;
}

bool tracer_config_is_meant(const char *path)
{
    struct stat info;
    char *text = NULL;
    wattif_error ignored;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode) || text_ends_with(path, ".otf2") ||
        textfile_read(path, &text, &ignored) != WATTIF_OK) {
        return false;
    }
    struct words words = {.rest = text};
    words_next(&words);
    double jobs = 0;
    bool is_meant = text_ends_with(path, "tracer_config") ||
                    word_as_number(words_next(&words), "", 0, &jobs, &ignored) == WATTIF_OK;
    free(text);
    return is_meant;
}

wattif_status tracer_config_read(const char *path, struct tracer_config *out, wattif_error *err)
{
    *out = (struct tracer_config){.path = path};
    wattif_status status = textfile_read(path, &out->text, err);
    if (status != WATTIF_OK) {
        return status;
    }
    struct words words = {.rest = out->text};
    out->global_map = unless_absent(words_next(&words));
    status = read_jobs(&words, out, err);
    if (status == WATTIF_OK) {
        status = read_directives(&words, out, err);
    }
    if (status != WATTIF_OK) {
        error_prefix(err, "%s:%u: ", path, MAX(words.line, 1));
    }
    return status;
}

void tracer_config_clear(struct tracer_config *config)
{
    for (size_t j = 0; j < config->jobs.count; j++) {
        edits_clear(&config->edits[j]);
    }
    free(config->edits);
    free(config->jobs.items);
    free(config->text);
    *config = (struct tracer_config){0};
}

wattif_status tracer_config_load_job(const struct tracer_config *config, size_t job,
                                     const struct trace_options *options, struct workload **out,
                                     struct notes *notes, wattif_error *err)
{
    const struct configured_job *given = &config->jobs.items[job];
    struct workload *workload = NULL;
    wattif_status status = trace_load(given->trace, options, &workload, notes, err);
    if (status == WATTIF_OK && workload->ranks != given->ranks) {
        status = error_set(err, WATTIF_EINPUT,
                           "the line gives %u rank%s, but %s has %u; correct the line",
                           given->ranks, plural(given->ranks), given->trace, workload->ranks);
        workload_destroy(workload);
    }
    if (status == WATTIF_OK) {
        *out = workload;
        return WATTIF_OK;
    }
    if (*given->trace != '/' && access(given->trace, F_OK) != 0) {
        error_append(err, "; paths start from the working folder");
    }
    error_prefix(err, "%s:%u: job %zu: ", config->path, given->line, job);
    return status;
}
