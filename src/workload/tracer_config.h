// SPDX-License-Identifier: BSD-3-Clause
// TraceR's list of jobs: their traces, map files, iterations and directives.
#ifndef WATTIF_WORKLOAD_TRACER_CONFIG_H
#define WATTIF_WORKLOAD_TRACER_CONFIG_H

#include "workload/trace.h"

struct configured_job {
    const char *trace;
    const char *map; // NULL for NA
    uint32_t ranks;
    uint32_t line;
};

struct tracer_config {
    const char *path;
    const char *global_map; // NULL for NA
    ARRAY(struct configured_job) jobs;
    struct job_edits *edits; // one for each job
    char *text;              // holds the strings
};

// Whether `path` is a text file that has such a name, or whose second word is a number.
bool tracer_config_is_meant(const char *path);

// Opens none of the files that it names. The caller clears `out`, even after a failure.
wattif_status tracer_config_read(const char *path, struct tracer_config *out, wattif_error *err);
void tracer_config_clear(struct tracer_config *config);

// Loads a job's trace with `options`, and checks that it has the ranks that its line gives.
wattif_status tracer_config_load_job(const struct tracer_config *config, size_t job,
                                     const struct trace_options *options, struct workload **out,
                                     struct notes *notes, wattif_error *err);

#endif
