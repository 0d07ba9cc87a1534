// SPDX-License-Identifier: BSD-3-Clause
// The dry run: what would run, in which order, and in which jobs.
#include <stdlib.h>

#include "base/shell.h"
#include "campaign/sweep/submitting.h"
#include "campaign/sweep/template.h"
#include "cli/campaign/sweep_setup.h"
#include "cli/output.h"

static json_t *list_runs(const struct plan *plan)
{
    json_t *list = json_array();
    for (size_t i = 0; i < plan_task_count(plan); i++) {
        struct task task = plan_task(plan, i);
        json_array_append_new(list, json_pack("{sO sO sO ss? si si}", "command",
                                              json_object_get(task.point, "command"), "parameters",
                                              json_object_get(task.point, "parameters"), "options",
                                              json_object_get(task.point, "options"), "host",
                                              *task.host ? task.host : NULL, "repetition",
                                              (int)task.repetition + 1, "warmups",
                                              task_executions(plan, task) - 1));
    }
    return list;
}

json_t *sweep_preview_jobs(struct campaign *campaign)
{
    json_t *list = json_array();
    struct submission submission;
    for (size_t next = 0; submission_gather(campaign, &next, SIZE_MAX, &submission); next++) {
        char *script = NULL;
        size_t bytes = 0;
        FILE *file = open_memstream(&script, &bytes);
        submission.job = json_array_size(list) + 1;
        if (file) {
            scheduler_write_script(campaign->scheduler, &submission, file);
            fclose(file);
        }
        for (size_t i = 0; i < json_array_size(submission.tasks); i++) {
            ledger_observe(&campaign->ledger, job_task(submission.tasks, i), TASK_WAITING, "");
        }
        json_array_append_new(list, json_pack("{so so sb}", "runs", submission.tasks, "script",
                                              json_text(script ? script : ""), "learnt_limit",
                                              submission.has_learnt_limit));
        free(script);
    }
    return list;
}

static void print_run(const struct plan *plan, size_t number)
{
    struct task task = plan_task(plan, number);
    const json_t *command = json_object_get(task.point, "command");
    printf("%5zu ", number + 1);
    for (size_t i = 0; i < json_array_size(command); i++) {
        char *word = shell_quoted(text_at(command, i));
        printf(" %s", word ? make_printable(word) : "?");
        free(word);
    }
    write_line(stdout, "  # %s", task_describe(plan, task).text);
}

wattif_status sweep_preview(struct campaign *campaign, bool as_json, wattif_error *err)
{
    const struct plan *plan = &campaign->plan;
    size_t count = plan_task_count(plan);
    json_t *jobs = sweep_preview_jobs(campaign);
    if (as_json) {
        return json_print(json_pack("{ss ss si so so}", "name", plan->name, "scheduler",
                                    campaign->scheduler->name, "planned", (int)count, "runs",
                                    list_runs(plan), "jobs", jobs),
                          err);
    }
    size_t warmups = count / (size_t)plan->repeat * (size_t)plan->warmup;
    write_line(stdout, "%s: %zu run%s and %zu warm-up%s, in this order", plan->name, count,
               plural(count), warmups, plural(warmups));
    for (size_t i = 0; i < count; i++) {
        print_run(plan, i);
    }
    for (size_t i = 0; !campaign->scheduler->is_serial && i < json_array_size(jobs); i++) {
        const json_t *job = json_array_get(jobs, i);
        size_t runs = json_array_size(json_object_get(job, "runs"));
        printf("\nJob %zu of %zu, with %zu run%s%s:\n%s", i + 1, json_array_size(jobs), runs,
               plural(runs),
               json_is_true(json_object_get(job, "learnt_limit"))
                   ? " and a time limit learnt from earlier ones"
                   : "",
               text_of(job, "script"));
    }
    json_decref(jobs);
    return WATTIF_OK;
}
