// SPDX-License-Identifier: BSD-3-Clause
// Running one command under the tracer, from outside its launcher or as one of its ranks.
#ifndef WATTIF_CAMPAIGN_TRACED_RUN_H
#define WATTIF_CAMPAIGN_TRACED_RUN_H

#include "base/files.h"
#include "base/process.h"
#include "workload/otf2/write_archive.h"

struct traced_run {
    char *const *command;
    const char *folder;
    // Called while the archive is written. May be NULL.
    void (*show_progress)(double fraction);
};

struct traced_job {
    struct path folder;
    struct archive_summary summary;
};

struct run_outcome {
    bool speaks; // inside a launcher, only rank 0 collects and reports
    bool has_started;
    struct process_end end;
    ARRAY(struct traced_job) jobs;
    bool kept_earlier_trace;
    struct notes untraced; // why some or all processes were not traced
};

// A failure is wattif's own, before or after the program. The caller clears the zeroed `outcome`.
wattif_status traced_run_execute(const struct traced_run *run, struct run_outcome *outcome,
                                 wattif_error *err);
void run_outcome_clear(struct run_outcome *outcome);

#endif
