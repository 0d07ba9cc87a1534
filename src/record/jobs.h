// SPDX-License-Identifier: BSD-3-Clause
// Reading a spool: its rank files, sorted into the MPI jobs that wrote them.
#ifndef WATTIF_RECORD_JOBS_H
#define WATTIF_RECORD_JOBS_H

#include "base/notes.h"
#include "record/spool.h"

struct spool_rank {
    char *path; // NULL if the rank left no file
    uint64_t file_bytes;
    struct spool_header header;
};

// One MPI_COMM_WORLD.
struct spool_job {
    uint64_t id;
    uint32_t size;
    struct spool_rank *ranks;
};

struct spool {
    ARRAY(struct spool_job) jobs; // in the order in which they started
    struct notes notes;           // why some processes were not traced
};

// Reads the headers and notes in `folder`. The caller clears the zeroed `spool`, also on failure.
wattif_status spool_read(const char *folder, struct spool *spool, wattif_error *err);
void spool_clear(struct spool *spool);

// Whether every rank has written all that it ever will.
bool spool_job_settled(const struct spool_job *job);

// Whether every rank was recorded to the end. If not, `why` says what is missing.
bool spool_job_complete(const struct spool_job *job, wattif_error *why);

#endif
