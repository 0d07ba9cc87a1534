// SPDX-License-Identifier: BSD-3-Clause
// The list of schedulers, and the script that they all run.
#include "campaign/sweep/scheduler.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/shell.h"
#include "campaign/sweep/template.h"

static const struct scheduler *const schedulers[] = {&local_scheduler, &slurm_scheduler};

const struct scheduler *scheduler_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(schedulers); i++) {
        if (strcasecmp(name, schedulers[i]->name) == 0) {
            return schedulers[i];
        }
    }
    return NULL;
}

static void write_word(FILE *script, const char *before, const char *word, const char *after)
{
    fputs(before, script);
    shell_write(script, word, false);
    fputs(after, script);
}

void scheduler_write_script(const struct scheduler *scheduler, const struct submission *submission,
                            FILE *script)
{
    const json_t *modules = json_object_get(submission->plan->system, "modules");
    const json_t *setup = json_object_get(submission->plan->system, "setup");
    fputs("#!/bin/bash\n", script);
    if (scheduler->write_directives) {
        scheduler->write_directives(submission, script);
    }
    if (json_array_size(modules) > 0) {
        fputs("type module &>/dev/null || source /etc/profile\n", script);
    }
    write_word(script, "cd ", submission->plan->directory, " || exit\n");
    for (size_t i = 0; i < json_array_size(modules); i++) {
        write_word(script, "module load ", text_at(modules, i), " || exit\n");
    }
    for (size_t i = 0; i < json_array_size(setup); i++) {
        fprintf(script, "%s%s\n", i == 0 ? "set -e\n" : "", text_at(setup, i));
    }
    write_word(script, "exec ", path_join(files_program_folder().text, "wattif").text, " sweep");
    write_word(script, " --work ", submission->folder, "");
    fprintf(script, " %zu%s\n", submission->job,
            scheduler->is_serial                      ? ""
            : json_array_size(submission->tasks) == 1 ? " 0"
                                                      : " \"$SLURM_ARRAY_TASK_ID\"");
}
