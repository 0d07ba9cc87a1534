// SPDX-License-Identifier: BSD-3-Clause
// Writing stored runs in other formats, one run at a time.
#ifndef WATTIF_STORE_EXPORT_H
#define WATTIF_STORE_EXPORT_H

#include <stdio.h>

#include "store/store.h"

struct export_job {
    struct store *store;
    const run_ids *ids;
    bool has_details; // CSV: a row for each value, not for each run
    FILE *file;
    const char *draft_path; // of `file`, if that is a new, empty one; else NULL
    struct notes notes;     // what was left out
    // May be NULL. A format that reads the runs twice counts up twice.
    void (*progress)(void *context, double share);
    void *context;          // for `progress`
    const char *input_path; // for a format that reads files, not the store
};

struct export_format {
    const char *name;
    const char *suffix;
    wattif_status (*write)(struct export_job *job, wattif_error *err);
};

extern const struct export_format csv_format, json_format, extrap_format, store_format;

// By its name, or if that is NULL by the suffix of `path`, which may be NULL too.
wattif_status export_format_find(const char *name, const char *path,
                                 const struct export_format **out, wattif_error *err);

// Sets the job's `file` itself. What is at `path` is replaced only once all is written.
wattif_status export_to_path(const struct export_format *format, struct export_job *job,
                             const char *path, wattif_error *err);

// For the formats: loads each of the job's runs for `visit`, until one fails.
typedef wattif_status export_visit(void *context, const struct run *run, wattif_error *err);
wattif_status export_each(struct export_job *job, enum run_detail detail, export_visit *visit,
                          void *context, wattif_error *err);

#endif
