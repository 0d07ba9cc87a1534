// SPDX-License-Identifier: BSD-3-Clause
// Compares the ledger with the result files and the scheduler's queue.
#include "campaign/sweep/observing.h"

#include <dirent.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/host.h"
#include "campaign/sweep/layout.h"
#include "campaign/sweep/times.h"

struct survey {
    struct campaign *campaign;
    bool *is_listed; // for each task
};

void observe_results(struct campaign *campaign)
{
    struct ledger *ledger = &campaign->ledger;
    DIR *results = opendir(path_join(campaign->folder.text, "done").text);
    bool has_learnt = false;
    for (const struct dirent *entry; results && (entry = readdir(results));) {
        char *end = NULL;
        size_t task = strtoul(entry->d_name, &end, 10);
        if (!*end && task < ledger->task_count && ledger->tasks[task].state != TASK_DONE) {
            json_t *outcome = json_load_file(done_file(campaign->folder.text, task).text, 0, NULL);
            double seconds = json_number_value(json_object_get(outcome, "seconds"));
            json_decref(outcome);
            ledger_change(ledger, task, TASK_DONE, "", seconds);
            has_learnt |= times_learn(campaign, plan_task(&campaign->plan, task), seconds);
        }
    }
    if (results) {
        closedir(results);
    }
    if (has_learnt) {
        times_save(campaign);
    }
}

// What the task itself left as its reason, or NULL.
static json_t *load_failure(const struct campaign *campaign, const struct task_record *task)
{
    return json_load_file(
        attempt_file(campaign->folder.text, task->job, task->index, "failed").text, 0, NULL);
}

static void end_as_told(struct campaign *campaign, size_t number, enum task_state state,
                        const char *why)
{
    json_t *failure = state == TASK_FAILED && !strstr(why, "MEMORY")
                          ? load_failure(campaign, &campaign->ledger.tasks[number])
                          : NULL;
    ledger_change(&campaign->ledger, number,
                  failure ? task_state_named(text_of(failure, "state")) : state,
                  failure ? text_of(failure, "why") : why, 0);
    json_decref(failure);
}

static void add_sighting(void *context, size_t job, size_t index, enum task_state state,
                         const char *why)
{
    struct survey *survey = context;
    struct ledger *ledger = &survey->campaign->ledger;
    const json_t *tasks = ledger->jobs.items[job - 1].tasks;
    size_t number = job_task(tasks, index);
    const struct task_record *task = &ledger->tasks[number];
    if (index >= json_array_size(tasks) || task->job != job || !task_is_submitted(task->state)) {
        return;
    }
    if (!*ledger->jobs.items[job - 1].id) {
        ledger_accept(ledger, job, "?");
    }
    survey->is_listed[number] = state != TASK_VANISHED;
    if (!task_is_submitted(state)) {
        end_as_told(survey->campaign, number, state, why);
    } else if (state != TASK_VANISHED && task->state == TASK_VANISHED) {
        ledger_change(ledger, number, state, why, 0);
    } else if (state != TASK_VANISHED) {
        ledger_observe(ledger, number, state, why);
    }
}

// The signal for a time limit looks like any other, and Slurm soon forgets which it was.
static bool has_reached_limit(const struct campaign *campaign, size_t job, const json_t *failure)
{
    json_t *orders = json_load_file(job_file(campaign->folder.text, job, "json").text, 0, NULL);
    double limit_seconds = json_number_value(json_object_get(orders, "limit_seconds"));
    json_decref(orders);
    return !campaign->scheduler->is_serial && limit_seconds > 0 &&
           json_number_value(json_object_get(failure, "total_seconds")) >= 0.95 * limit_seconds;
}

static void account_for_unlisted(struct campaign *campaign, size_t number)
{
    struct ledger *ledger = &campaign->ledger;
    const struct task_record *task = &ledger->tasks[number];
    json_t *failure = load_failure(campaign, task);
    if (failure) {
        enum task_state state = task_state_named(text_of(failure, "state"));
        bool timed_out = state == TASK_CANCELLED && has_reached_limit(campaign, task->job, failure);
        ledger_change(ledger, number, timed_out ? TASK_TIMED_OUT : state, text_of(failure, "why"),
                      0);
        json_decref(failure);
        return;
    }
    if (task->state != TASK_VANISHED) {
        ledger_change(ledger, number, TASK_VANISHED, "for its result to appear", 0);
    }
    bool has_started =
        access(attempt_file(campaign->folder.text, task->job, task->index, "log").text, F_OK) == 0;
    bool was_accepted = has_started || *ledger->jobs.items[task->job - 1].id;
    double grace_seconds =
        json_number_value(json_object_get(campaign->plan.system, "grace_seconds"));
    // Whoever resumes a campaign need not wait for what never began.
    if (host_date_seconds() - task->since_seconds < grace_seconds &&
        (has_started || task->attempts > 0)) {
        return;
    }
    ledger_change(ledger, number, was_accepted ? TASK_LOST : TASK_PLANNED,
                  has_started    ? "its job ended without leaving a result"
                  : was_accepted ? "it left the queue before it started, as when it is cancelled"
                                 : "",
                  0);
}

// Whether none of the job's tasks has run for all the time that a host is given.
static bool has_waited_too_long(const struct campaign *campaign, const struct task_record *task)
{
    const struct ledger *ledger = &campaign->ledger;
    double patience =
        json_number_value(json_object_get(campaign->plan.system, "host_wait_seconds"));
    if (task->state != TASK_WAITING || host_date_seconds() - task->since_seconds < patience) {
        return false;
    }
    const json_t *tasks = ledger->jobs.items[task->job - 1].tasks;
    for (size_t i = 0; i < json_array_size(tasks); i++) {
        const struct task_record *other = &ledger->tasks[job_task(tasks, i)];
        if (other->state == TASK_RUNNING ||
            (other->state == TASK_DONE && host_date_seconds() - other->since_seconds < patience)) {
            return false;
        }
    }
    return true;
}

// A job for a node that is down would wait for ever, and one for a busy node may wait for days.
static void give_up_on_down_hosts(struct campaign *campaign)
{
    struct ledger *ledger = &campaign->ledger;
    json_t *hosts = json_object();
    size_t cancelled_job = 0;
    bool is_known =
        campaign->scheduler->hosts(campaign->plan.system, hosts, &campaign->trouble) == WATTIF_OK;
    for (size_t i = 0; is_known && i < ledger->task_count; i++) {
        const struct task_record *task = &ledger->tasks[i];
        const json_t *state = json_object_get(hosts, plan_task(&campaign->plan, i).host);
        const char *why = state ? json_string_value(state) : "the node has left the partition";
        if (!*why && has_waited_too_long(campaign, task)) {
            why = "the node stayed busy for longer than host_wait";
        }
        if (*why && task->state == TASK_WAITING && task->job != cancelled_job &&
            campaign->scheduler->cancel(campaign->folder.text, task->job, &campaign->trouble) ==
                WATTIF_OK) {
            cancelled_job = task->job;
        }
        if (*why && (task->state == TASK_WAITING ? task->job == cancelled_job
                                                 : campaign_task_is_due(campaign, i))) {
            ledger_change(ledger, i, TASK_MISSING, why, 0);
        }
    }
    json_decref(hosts);
}

void observe_queue(struct campaign *campaign)
{
    struct ledger *ledger = &campaign->ledger;
    struct tally tally = campaign_tally(campaign);
    struct survey survey = {campaign, calloc(ledger->task_count, sizeof(bool))};
    campaign->trouble.text[0] = '\0';
    if (survey.is_listed && tally.open > tally.in_state[TASK_PLANNED] &&
        campaign->scheduler->query(campaign->folder.text, ledger,
                                   (struct sightings){&survey, add_sighting},
                                   &campaign->trouble) == WATTIF_OK) {
        observe_results(campaign); // of tasks that ended while we asked
        for (size_t i = 0; i < ledger->task_count; i++) {
            if (task_is_submitted(ledger->tasks[i].state) && !survey.is_listed[i]) {
                account_for_unlisted(campaign, i);
            }
        }
    }
    free(survey.is_listed);
    tally = campaign_tally(campaign);
    if (campaign->plan.is_by_host && !campaign->scheduler->is_serial &&
        tally.in_state[TASK_WAITING] + tally.in_state[TASK_PLANNED] > 0) {
        give_up_on_down_hosts(campaign);
    }
}
