// SPDX-License-Identifier: BSD-3-Clause
// Reading, checking and writing TraceR's map files.
#include "replay/map_files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/map.h"

#define GLOBAL_NAME "global_map.bin"
#define NO_SERVER UINT32_MAX

struct triple {
    int32_t server;
    int32_t rank;
    int32_t job;
};

struct reading {
    struct workload *const *jobs;
    size_t job_count;
    size_t *first_ranks; // of each job, and then the ranks of all
    uint32_t *servers;
    struct map holders; // the job and the rank on each server
    const char *global_path;
};

static wattif_status seat_rank(struct reading *reading, struct triple entry, wattif_error *err)
{
    uint32_t *server = &reading->servers[reading->first_ranks[entry.job] + (size_t)entry.rank];
    if (entry.server < 0) {
        return error_set(err, WATTIF_EINPUT,
                         "rank %d of job %d is on server %d; servers count from 0", entry.rank,
                         entry.job, entry.server);
    }
    if (*server != NO_SERVER) {
        return error_set(err, WATTIF_EINPUT,
                         "rank %d of job %d is listed twice, on servers %u and %d; keep one",
                         entry.rank, entry.job, *server, entry.server);
    }
    const uint64_t *holder = map_find(&reading->holders, (uint64_t)entry.server);
    if (holder) {
        return error_set(err, WATTIF_EINPUT,
                         "rank %u of job %u and rank %d of job %d are both on server %d; give each "
                         "rank its own",
                         (uint32_t)*holder, (uint32_t)(*holder >> 32), entry.rank, entry.job,
                         entry.server);
    }
    *server = (uint32_t)entry.server;
    return map_put(&reading->holders, *server, (uint64_t)entry.job << 32 | (uint32_t)entry.rank)
               ? WATTIF_OK
               : error_no_memory(err);
}

static wattif_status open_map(const char *path, size_t entry_bytes, FILE **file, size_t *entries,
                              wattif_error *err)
{
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode)) {
        return error_set(err, WATTIF_EINPUT, "a map must be a plain file");
    }
    *file = fopen(path, "rb");
    if (!*file || fstat(fileno(*file), &facts) != 0) {
        return error_set(err, WATTIF_EINPUT, "cannot read the map: %s", strerror(errno));
    }
    *entries = (size_t)facts.st_size / entry_bytes;
    if ((size_t)facts.st_size % entry_bytes != 0) {
        return error_set(err, WATTIF_EINPUT,
                         "%s bytes are not a whole number of %zu-byte entries; it is cut short, "
                         "or is not a binary TraceR map",
                         format_count((uint64_t)facts.st_size).text, entry_bytes);
    }
    return WATTIF_OK;
}

static wattif_status read_entry(FILE *file, void *entry, size_t bytes, wattif_error *err)
{
    return fread(entry, bytes, 1, file) == 1
               ? WATTIF_OK
               : error_set(err, WATTIF_EINPUT, "cannot read the map to its end");
}

static wattif_status close_map(const char *path, FILE *file, wattif_status status,
                               wattif_error *err)
{
    if (file) {
        fclose(file);
    }
    if (status != WATTIF_OK) {
        error_prefix(err, "%s: ", path);
    }
    return status;
}

static wattif_status take_triple(struct reading *reading, size_t index, struct triple entry,
                                 wattif_error *err)
{
    if (entry.job < 0 || (size_t)entry.job >= reading->job_count) {
        return error_set(err, WATTIF_EINPUT,
                         "entry %zu names job %d, but there %s %zu job%s; use a map made for %s",
                         index, entry.job, reading->job_count == 1 ? "is" : "are",
                         reading->job_count, plural(reading->job_count),
                         reading->job_count == 1 ? "it" : "them");
    }
    uint32_t ranks = reading->jobs[entry.job]->ranks;
    if (entry.rank < 0 || (uint32_t)entry.rank >= ranks) {
        return error_set(err, WATTIF_EINPUT,
                         "entry %zu names rank %d of job %d, which has %u ranks; use a map made "
                         "for that job",
                         index, entry.rank, entry.job, ranks);
    }
    return seat_rank(reading, entry, err);
}

static wattif_status check_all_seated(const struct reading *reading, wattif_error *err)
{
    for (size_t j = 0; j < reading->job_count; j++) {
        for (uint32_t rank = 0; rank < reading->jobs[j]->ranks; rank++) {
            if (reading->servers[reading->first_ranks[j] + rank] == NO_SERVER) {
                return error_set(err, WATTIF_EINPUT,
                                 "rank %u of job %zu has no server; the map must list all %u ranks "
                                 "of that job",
                                 rank, j, reading->jobs[j]->ranks);
            }
        }
    }
    return WATTIF_OK;
}

static wattif_status read_global(struct reading *reading, wattif_error *err)
{
    FILE *file = NULL;
    size_t entries = 0;
    struct triple entry;
    wattif_status status = open_map(reading->global_path, sizeof entry, &file, &entries, err);
    for (size_t i = 0; status == WATTIF_OK && i < entries; i++) {
        if ((status = read_entry(file, &entry, sizeof entry, err)) == WATTIF_OK) {
            status = take_triple(reading, i, entry, err);
        }
    }
    if (status == WATTIF_OK) {
        status = check_all_seated(reading, err);
    }
    return close_map(reading->global_path, file, status, err);
}

static wattif_status take_server(struct reading *reading, struct triple entry, wattif_error *err)
{
    if (!reading->global_path) {
        return seat_rank(reading, entry, err);
    }
    uint32_t known = reading->servers[reading->first_ranks[entry.job] + (size_t)entry.rank];
    if (known != (uint32_t)entry.server) {
        return error_set(err, WATTIF_EINPUT,
                         "rank %d of job %d is on server %d, but %s has it on server %u; make both "
                         "maps together",
                         entry.rank, entry.job, entry.server, reading->global_path, known);
    }
    return WATTIF_OK;
}

static wattif_status read_job(struct reading *reading, const char *path, size_t job,
                              wattif_error *err)
{
    FILE *file = NULL;
    size_t entries = 0;
    struct triple entry = {.job = (int32_t)job};
    wattif_status status = open_map(path, sizeof entry.server, &file, &entries, err);
    if (status == WATTIF_OK && entries != reading->jobs[job]->ranks) {
        status = error_set(err, WATTIF_EINPUT,
                           "it lists %zu ranks, but job %zu has %u; use a map made for that job",
                           entries, job, reading->jobs[job]->ranks);
    }
    for (; status == WATTIF_OK && (size_t)entry.rank < entries; entry.rank++) {
        if ((status = read_entry(file, &entry.server, sizeof entry.server, err)) == WATTIF_OK) {
            status = take_server(reading, entry, err);
        }
    }
    return close_map(path, file, status, err);
}

static wattif_status start_reading(struct reading *reading, wattif_error *err)
{
    reading->first_ranks = calloc(reading->job_count + 1, sizeof *reading->first_ranks);
    if (!reading->first_ranks) {
        return error_no_memory(err);
    }
    size_t ranks = 0;
    for (size_t j = 0; j < reading->job_count; j++) {
        ranks += reading->jobs[j]->ranks;
        reading->first_ranks[j + 1] = ranks;
    }
    if (ranks > WORKLOAD_MOST_RANKS) {
        return error_set(err, WATTIF_EINPUT, "the jobs have %s ranks, and the limit is %s",
                         format_count(ranks).text, format_count(WORKLOAD_MOST_RANKS).text);
    }
    reading->servers = malloc((ranks + 1) * sizeof *reading->servers);
    if (!reading->servers) {
        return error_no_memory(err);
    }
    for (size_t i = 0; i <= ranks; i++) {
        reading->servers[i] = NO_SERVER;
    }
    return WATTIF_OK;
}

wattif_status map_files_read(const char *global_path, const char *const *job_paths,
                             struct workload *const *jobs, size_t job_count,
                             struct placement_rule *out, wattif_error *err)
{
    struct reading reading = {.jobs = jobs, .job_count = job_count, .global_path = global_path};
    wattif_status status = start_reading(&reading, err);
    if (status == WATTIF_OK && global_path) {
        status = read_global(&reading, err);
    }
    for (size_t j = 0; status == WATTIF_OK && j < job_count; j++) {
        if (job_paths && job_paths[j]) {
            status = read_job(&reading, job_paths[j], j, err);
        } else if (!global_path) {
            status = error_set(err, WATTIF_EINPUT,
                               "job %zu has no map; give it one, or give a global map", j);
        }
    }
    *out = (struct placement_rule){.servers = reading.servers};
    free(reading.first_ranks);
    map_clear(&reading.holders);
    return status;
}

static struct path job_path(const char *folder, size_t job)
{
    return path_join(folder, label_format("job%zu", job).text);
}

static wattif_status read_folder(const char *folder, struct workload *const *jobs, size_t job_count,
                                 struct placement_rule *out, wattif_error *err)
{
    struct path global = path_join(folder, GLOBAL_NAME);
    bool has_global = access(global.text, F_OK) == 0;
    struct path *paths = calloc(job_count, sizeof *paths);
    const char **given = calloc(job_count, sizeof *given);
    wattif_status status = paths && given ? WATTIF_OK : error_no_memory(err);
    for (size_t j = 0; status == WATTIF_OK && j < job_count; j++) {
        paths[j] = job_path(folder, j);
        given[j] = has_global && access(paths[j].text, F_OK) != 0 ? NULL : paths[j].text;
    }
    if (status == WATTIF_OK) {
        status = map_files_read(has_global ? global.text : NULL, given, jobs, job_count, out, err);
    }
    free(paths);
    free(given);
    return status;
}

wattif_status map_files_read_path(const char *path, struct workload *const *jobs, size_t job_count,
                                  struct placement_rule *out, wattif_error *err)
{
    *out = (struct placement_rule){0};
    struct stat facts;
    bool exists = stat(path, &facts) == 0;
    if (exists && S_ISDIR(facts.st_mode)) {
        return read_folder(path, jobs, job_count, out, err);
    }
    if (exists && job_count == 1 && (size_t)facts.st_size == jobs[0]->ranks * sizeof(int32_t)) {
        return map_files_read(NULL, &path, jobs, job_count, out, err);
    }
    return map_files_read(path, NULL, jobs, job_count, out, err);
}

static wattif_status finish_writing(const char *path, FILE *file, wattif_status status,
                                    wattif_error *err)
{
    bool has_failed = !file || ferror(file);
    has_failed |= file && fclose(file) != 0;
    if (status == WATTIF_OK && has_failed) {
        return error_set(err, WATTIF_ESYSTEM, "cannot write %s: %s", path, strerror(errno));
    }
    return status;
}

wattif_status map_files_write(const char *folder, const struct placement *placement,
                              struct workload *const *jobs, size_t job_count, wattif_error *err)
{
    uint64_t servers = (uint64_t)placement->nodes * placement->cores;
    if (servers > INT32_MAX) {
        return error_set(err, WATTIF_EINPUT,
                         "the machine has %s cores, more than a TraceR map can number",
                         format_count(servers).text);
    }
    if (!files_make_folders(folder)) {
        return error_set(err, WATTIF_EINPUT, "cannot make the folder %s: %s", folder,
                         strerror(errno));
    }
    struct path global_path = path_join(folder, GLOBAL_NAME);
    FILE *global = fopen(global_path.text, "wb");
    wattif_status status = WATTIF_OK;
    const struct seat *seat = placement->seats;
    for (size_t j = 0; global && status == WATTIF_OK && j < job_count; j++) {
        struct path path = job_path(folder, j);
        FILE *file = fopen(path.text, "wb");
        for (uint32_t rank = 0; file && rank < jobs[j]->ranks; rank++) {
            struct triple entry = {(int32_t)placement_server_of(placement, *seat++), (int32_t)rank,
                                   (int32_t)j};
            fwrite(&entry, sizeof entry, 1, global);
            fwrite(&entry.server, sizeof entry.server, 1, file);
        }
        status = finish_writing(path.text, file, status, err);
    }
    return finish_writing(global_path.text, global, status, err);
}
