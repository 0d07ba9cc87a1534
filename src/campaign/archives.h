// SPDX-License-Identifier: BSD-3-Clause
// Turning the spool of a traced run into OTF2 archives.
#ifndef WATTIF_CAMPAIGN_ARCHIVES_H
#define WATTIF_CAMPAIGN_ARCHIVES_H

#include "base/files.h"
#include "base/process.h"
#include "workload/otf2/write_archive.h"

struct tracing {
    char *const *command;
    struct process_end end;
    bool is_inside_launcher; // so other ranks may still be writing
    const char *spool;
    const char *folder;
    void (*show_progress)(double fraction); // may be NULL
    struct work_clock clock;
};

struct traced_job {
    struct path folder;
    struct archive_summary summary;
};

struct archives {
    ARRAY(struct traced_job) jobs;
    bool kept_earlier_trace;
    struct notes untraced; // why some or all processes were not traced
};

// The caller clears the zeroed `archives`, also on failure.
wattif_status archives_collect(const struct tracing *tracing, struct archives *archives,
                               wattif_error *err);
void archives_clear(struct archives *archives);

#endif
