// SPDX-License-Identifier: BSD-3-Clause
// The jobs of a replay: traces and patterns from the command line, or those of a tracer_config.
#ifndef WATTIF_CLI_REPLAY_JOB_LIST_H
#define WATTIF_CLI_REPLAY_JOB_LIST_H

#include "cli/progress.h"
#include "replay/placement.h"
#include "workload/tracer_config.h"

// Open it, edit it, load it. The caller clears it, even after a failure.
struct job_list {
    size_t count;
    struct workload **workloads;
    struct job_edits *edits;
    char *const *words; // NULL if the jobs are the config's
    struct tracer_config config;
    struct placement_rule maps;
    bool names_regions; // see trace_options
};

// `words` are traces and patterns, or one tracer_config.
wattif_status job_list_open(struct job_list *list, char *const *words, size_t count,
                            wattif_error *err);
wattif_status job_list_open_config(struct job_list *list, const char *path, wattif_error *err);

// These take a flag's value, and come after whatever a config says.
wattif_status job_list_set_iterations(struct job_list *list, const char *text, wattif_error *err);
wattif_status job_list_add_directives(struct job_list *list, const char *text, wattif_error *err);

// Enters the jobs in `request`, and the config's maps as its placement.
wattif_status job_list_load(struct job_list *list, struct replay_request *request,
                            struct progress *progress, struct notes *notes, wattif_error *err);
void job_list_clear(struct job_list *list);

#endif
