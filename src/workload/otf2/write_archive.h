// SPDX-License-Identifier: BSD-3-Clause
// Converting one job of a spool into an OTF2 archive. Memory follows the number of ranks and
// communicators, not the length of the run.
#ifndef WATTIF_WORKLOAD_OTF2_WRITE_ARCHIVE_H
#define WATTIF_WORKLOAD_OTF2_WRITE_ARCHIVE_H

#include "record/jobs.h"
#include "workload/work_clock.h"

// The anchor is this name and ".otf2"; beside it lie NAME.def and the folder NAME.
#define ARCHIVE_NAME "traces"

struct archive_summary {
    uint32_t ranks;
    uint32_t hosts;
    uint64_t calls;
    uint64_t sends;
    uint64_t bytes_sent;
    uint64_t collectives;
    uint64_t mpi_ns;                    // summed over threads, without start and end
    uint64_t unmodelled_ns[ROLE_COUNT]; // the part of that which a replay cannot model
    char unseen[64];                    // a library whose traffic is missing, or ""
    struct work_clock clock;
    bool is_complete;
    wattif_error why_incomplete;
};

// Told after each block how many more bytes of the spool are done. Returns false to give up.
struct archive_progress {
    bool (*advance)(void *context, uint64_t bytes);
    void *context;
};

// Writes into `folder`, which holds no archive yet, and removes each rank's file once it is done
// with it. A failure leaves a partial archive for the caller to remove.
wattif_status archive_write(const struct spool_job *job, const struct work_clock *clock,
                            const char *folder, struct archive_progress progress,
                            struct archive_summary *summary, wattif_error *err);

// Whether `folder` holds an archive that wattif wrote.
bool archive_is_ours(const char *folder);

#endif
