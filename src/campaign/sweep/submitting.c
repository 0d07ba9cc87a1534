// SPDX-License-Identifier: BSD-3-Clause
// Groups tasks by their needs, chooses time limits, and hands jobs to the scheduler.
#include "campaign/sweep/submitting.h"

#include <errno.h>
#include <math.h>

#include "campaign/sweep/layout.h"
#include "campaign/sweep/resources.h"
#include "campaign/sweep/times.h"
#include "store/draft.h"

static const double LIMIT_FACTOR = 1.5;
static const double LIMIT_MARGIN_SECONDS = 60;

static double learnt_limit_seconds(const struct campaign *campaign, size_t number, struct task task)
{
    double seconds = times_longest_seconds(campaign, task);
    if (seconds <= 0 || campaign->ledger.tasks[number].has_outgrown_estimate) {
        return INFINITY;
    }
    return LIMIT_FACTOR * seconds * task_executions(&campaign->plan, task) + LIMIT_MARGIN_SECONDS;
}

bool submission_gather(struct campaign *campaign, size_t *next, size_t most,
                       struct submission *submission)
{
    const struct plan *plan = &campaign->plan;
    size_t count = campaign->ledger.task_count;
    while (*next < count && !campaign_task_is_due(campaign, *next)) {
        ++*next;
    }
    if (*next == count) {
        return false;
    }
    if (campaign->limits.job_tasks == 0) {
        campaign->limits = campaign->scheduler->limits();
    }
    struct task first = plan_task(plan, *next);
    *submission = (struct submission){.folder = campaign->folder.text,
                                      .plan = plan,
                                      .job = campaign->ledger.jobs.count + 1,
                                      .tasks = json_array(),
                                      .resources = json_object_get(first.point, "resources"),
                                      .host = first.host};
    bool is_serial = campaign->scheduler->is_serial;
    double learnt_seconds = 0;
    most = MIN(most, campaign->limits.job_tasks);
    for (size_t i = *next; i < count && json_array_size(submission->tasks) < most; i++) {
        if (!campaign_task_is_due(campaign, i)) {
            continue;
        }
        struct task task = plan_task(plan, i);
        if (is_serial ||
            (task.host_index == first.host_index &&
             json_equal(json_object_get(task.point, "resources"), submission->resources))) {
            json_array_append_new(submission->tasks, json_integer((json_int_t)i));
            learnt_seconds = fmax(learnt_seconds, learnt_limit_seconds(campaign, i, task));
        }
    }
    double given_seconds = resources_time_seconds(submission->resources);
    submission->has_learnt_limit =
        !is_serial && learnt_seconds < (given_seconds > 0 ? given_seconds : INFINITY);
    submission->limit_seconds = submission->has_learnt_limit ? learnt_seconds : given_seconds;
    return true;
}

static wattif_status write_job(const struct campaign *campaign, const struct submission *submission,
                               wattif_error *err)
{
    struct path script = job_file(submission->folder, submission->job, "sh");
    struct draft draft;
    bool is_open = draft_open(&draft, script.text);
    if (is_open) {
        scheduler_write_script(campaign->scheduler, submission, draft.file);
    }
    if (!is_open || !draft_finish(&draft, false)) {
        return error_set(err, WATTIF_ESYSTEM, "cannot write %s: %s", script.text, strerror(errno));
    }
    json_t *orders = json_pack("{sO sf}", "tasks", submission->tasks, "limit_seconds",
                               submission->limit_seconds);
    wattif_status status =
        json_save(job_file(submission->folder, submission->job, "json").text, orders, err);
    json_decref(orders);
    return status;
}

// The journal has the job before the scheduler does, so that no job is ever unaccounted for.
static wattif_status submit(struct campaign *campaign, const struct submission *submission,
                            enum answer *answer, wattif_error *err)
{
    struct ledger *ledger = &campaign->ledger;
    if (!claim_renew(&campaign->claim)) {
        return error_set(err, WATTIF_ESYSTEM, "another host has taken this campaign over");
    }
    wattif_status status = write_job(campaign, submission, err);
    if (status == WATTIF_OK) {
        ledger_submit(ledger, submission->tasks, submission->has_learnt_limit);
        status = ledger_commit(ledger, err);
    }
    if (status != WATTIF_OK) {
        return status;
    }
    struct label id = {""};
    wattif_error why = {""};
    *answer = campaign->scheduler->submit(submission, &id, &why);
    if (*answer == ANSWER_ACCEPTED) {
        ledger_accept(ledger, submission->job, id.text);
    } else if (*answer != ANSWER_UNKNOWN) {
        bool is_rejected = *answer == ANSWER_REJECTED;
        for (size_t i = 0; i < json_array_size(submission->tasks); i++) {
            ledger_change(ledger, job_task(submission->tasks, i),
                          is_rejected ? TASK_REJECTED : TASK_PLANNED, is_rejected ? why.text : "",
                          0);
        }
    }
    if (*answer == ANSWER_UNKNOWN || *answer == ANSWER_QUEUE_FULL) {
        campaign->trouble = why;
    }
    return ledger_commit(ledger, err);
}

// How many more tasks the queue may have.
static size_t room_in_queue(struct campaign *campaign)
{
    struct tally tally = campaign_tally(campaign);
    size_t submitted = tally.open - tally.in_state[TASK_PLANNED];
    if (tally.in_state[TASK_PLANNED] == 0 || campaign->is_queue_full ||
        (campaign->scheduler->is_serial && submitted > 0)) {
        return 0;
    }
    if (campaign->limits.job_tasks == 0) {
        campaign->limits = campaign->scheduler->limits();
    }
    size_t most =
        (size_t)json_integer_value(json_object_get(campaign->plan.system, "max_submitted"));
    most = most && !campaign->scheduler->is_serial ? most : campaign->limits.submitted_tasks;
    size_t room = most > submitted ? most - submitted : 0;
    // Rather a few arrays than a job for each task that ends.
    return room >= MIN(tally.in_state[TASK_PLANNED], most / 4) ? room : 0;
}

wattif_status submit_due_tasks(struct campaign *campaign, wattif_error *err)
{
    size_t room = room_in_queue(campaign);
    size_t most = room;
    size_t next = 0;
    wattif_status status = WATTIF_OK;
    struct submission submission;
    while (status == WATTIF_OK && room > 0 && !campaign->is_queue_full &&
           submission_gather(campaign, &next, MIN(most, room), &submission)) {
        size_t count = json_array_size(submission.tasks);
        enum answer answer = ANSWER_UNKNOWN;
        status = count ? submit(campaign, &submission, &answer, err) : error_no_memory(err);
        json_decref(submission.tasks);
        // A user's limit shows only in a refusal, so we feel for it.
        most = answer == ANSWER_QUEUE_FULL ? count / 2 : most;
        room -= answer == ANSWER_ACCEPTED ? count : 0;
        campaign->is_queue_full = most == 0 || answer == ANSWER_UNKNOWN;
        if (answer == ANSWER_ACCEPTED) {
            campaign->trouble.text[0] = '\0';
        }
    }
    return status;
}
