// SPDX-License-Identifier: BSD-3-Clause
// Lists a spool folder and works out which rank files belong together.
#include "record/jobs.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"

struct listing {
    ARRAY(struct spool_rank) ranks;
};

// Returns how many bytes it read.
static size_t read_start(const char *path, void *into, size_t size, uint64_t *file_bytes)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        return 0;
    }
    struct stat about;
    *file_bytes = fstat(fileno(file), &about) == 0 ? (uint64_t)about.st_size : 0;
    size_t length = fread(into, 1, size, file);
    fclose(file);
    return length;
}

static bool read_header(struct spool_rank *rank, struct notes *notes)
{
    struct spool_header *header = &rank->header;
    if (read_start(rank->path, header, sizeof *header, &rank->file_bytes) != sizeof *header) {
        notes_add(notes, "a rank could not write to the spool; if its disk is full, free some "
                         "space or point WATTIF_SPOOL at another");
        return false;
    }
    if (header->magic != SPOOL_MAGIC || header->rank >= header->size ||
        header->size > SPOOL_MOST_RANKS || header->first_wall_ns > INT64_MAX / 2 ||
        header->meeting_count > SPOOL_MEETINGS) {
        notes_add(notes, "a rank's file is damaged or comes from another version of wattif; "
                         "install the same version on all hosts");
        return false;
    }
    header->host[sizeof header->host - 1] = '\0';
    header->unseen[sizeof header->unseen - 1] = '\0';
    header->reason[sizeof header->reason - 1] = '\0';
    return true;
}

static void read_note(const char *path, struct notes *notes)
{
    char text[1024] = {0};
    uint64_t file_bytes = 0;
    if (read_start(path, text, sizeof text - 1, &file_bytes) > 0) {
        notes_add(notes, "%s", text);
    }
}

static wattif_status list(const char *folder, struct listing *listing, struct notes *notes,
                          wattif_error *err)
{
    DIR *entries = opendir(folder);
    if (!entries) {
        return errno == ENOENT ? WATTIF_OK
                               : error_set(err, WATTIF_ESYSTEM, "cannot read the spool %s: %s",
                                           folder, strerror(errno));
    }
    bool has_memory = true;
    for (const struct dirent *entry; has_memory && (entry = readdir(entries));) {
        struct spool_rank rank = {.path = text_format("%s/%s", folder, entry->d_name)};
        if (!rank.path) {
            has_memory = false;
        } else if (text_ends_with(rank.path, SPOOL_NOTE_SUFFIX)) {
            read_note(rank.path, notes);
        } else if (text_ends_with(rank.path, SPOOL_RANK_SUFFIX) && read_header(&rank, notes)) {
            if (ARRAY_PUSH(listing->ranks, rank)) {
                continue;
            }
            has_memory = false;
        }
        free(rank.path);
    }
    closedir(entries);
    return has_memory ? WATTIF_OK : error_no_memory(err);
}

static int by_start(const void *left, const void *right)
{
    uint64_t a = ((const struct spool_rank *)left)->header.first_wall_ns;
    uint64_t b = ((const struct spool_rank *)right)->header.first_wall_ns;
    return (a > b) - (a < b);
}

// Where launches share an id, or have none, a rank's second file belongs to the second job.
static struct spool_job *job_for(struct spool *spool, const struct spool_header *header)
{
    for (size_t i = 0; i < spool->jobs.count; i++) {
        struct spool_job *job = &spool->jobs.items[i];
        if (job->id == header->job && job->size == header->size && !job->ranks[header->rank].path) {
            return job;
        }
    }
    struct spool_job job = {header->job, header->size, calloc(header->size, sizeof *job.ranks)};
    if (!job.ranks || !ARRAY_PUSH(spool->jobs, job)) {
        free(job.ranks);
        return NULL;
    }
    return &spool->jobs.items[spool->jobs.count - 1];
}

wattif_status spool_read(const char *folder, struct spool *spool, wattif_error *err)
{
    struct listing listing = {0};
    wattif_status status = list(folder, &listing, &spool->notes, err);
    if (listing.ranks.count > 0) {
        qsort(listing.ranks.items, listing.ranks.count, sizeof *listing.ranks.items, by_start);
    }
    for (size_t i = 0; i < listing.ranks.count; i++) {
        const struct spool_rank *rank = &listing.ranks.items[i];
        struct spool_job *job = job_for(spool, &rank->header);
        if (job) {
            job->ranks[rank->header.rank] = *rank;
        } else {
            free(rank->path);
            status = error_no_memory(err);
        }
    }
    free(listing.ranks.items);
    return status;
}

void spool_clear(struct spool *spool)
{
    for (size_t i = 0; i < spool->jobs.count; i++) {
        const struct spool_job *job = &spool->jobs.items[i];
        for (uint32_t rank = 0; rank < job->size; rank++) {
            free(job->ranks[rank].path);
        }
        free(job->ranks);
    }
    free(spool->jobs.items);
    notes_clear(&spool->notes);
    *spool = (struct spool){0};
}

bool spool_job_settled(const struct spool_job *job)
{
    for (uint32_t rank = 0; rank < job->size; rank++) {
        if (job->ranks[rank].header.state == SPOOL_RUNNING) {
            return false;
        }
    }
    return true;
}

// The higher, the likelier it is that this rank is the cause and the others merely followed.
static int blame(const struct spool_rank *rank)
{
    if (!rank->path) {
        return 2;
    }
    return rank->header.state == SPOOL_STOPPED ? 3 : rank->header.state != SPOOL_FINALIZED;
}

bool spool_job_complete(const struct spool_job *job, wattif_error *why)
{
    uint32_t unfinished = 0;
    uint32_t worst = 0;
    for (uint32_t rank = 0; rank < job->size; rank++) {
        unfinished += blame(&job->ranks[rank]) > 0;
        worst = blame(&job->ranks[rank]) > blame(&job->ranks[worst]) ? rank : worst;
    }
    if (unfinished == 0) {
        return true;
    }
    const struct spool_rank *rank = &job->ranks[worst];
    if (!rank->path) {
        error_format(why,
                     "rank %u left no record; every host must see wattif's libraries and the "
                     "spool (WATTIF_SPOOL) under the same paths",
                     worst);
    } else if (rank->header.state == SPOOL_STOPPED) {
        error_format(why, "rank %u %s", worst, rank->header.reason);
    } else {
        error_format(why,
                     "rank %u crashed or was killed before the end of MPI_Finalize, and its "
                     "last calls are lost",
                     worst);
    }
    if (unfinished > 1) {
        error_append(why, " (%u of %u ranks are unfinished)", unfinished, job->size);
    }
    return false;
}
