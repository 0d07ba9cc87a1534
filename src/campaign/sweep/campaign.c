// SPDX-License-Identifier: BSD-3-Clause
// Finds, makes and resumes campaigns, and takes turns with other processes at moving them on.
#include "campaign/sweep/campaign.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/host.h"
#include "base/units.h"
#include "campaign/sweep/layout.h"
#include "campaign/sweep/observing.h"
#include "campaign/sweep/submitting.h"
#include "campaign/sweep/times.h"

enum { LOCK_PATIENCE_SECONDS = 5 * CLAIM_LAPSE_SECONDS };
// The time between polls, as a share of the time that we have been watching.
static const double POLL_SHARE = 0.2;

struct path campaigns_folder(void)
{
    struct path folder = store_path();
    size_t used = strlen(folder.text);
    snprintf(folder.text + used, sizeof folder.text - used, ".campaigns");
    return folder;
}

// Other bytes are spelt out, with no '%', which Slurm would expand.
struct path campaign_home(const char *name)
{
    wattif_error safe = {""};
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        if (isalnum(*at) || strchr("-_", *at) || (*at == '.' && *safe.text)) {
            error_append(&safe, "%c", *at);
        } else {
            error_append(&safe, "+%02x", *at);
        }
    }
    return path_join(campaigns_folder().text, safe.text);
}

bool campaign_task_is_due(const struct campaign *campaign, size_t number)
{
    const struct task_record *task = &campaign->ledger.tasks[number];
    if (campaign->ledger.is_cancelled || task->state == TASK_DONE ||
        task_is_submitted(task->state)) {
        return false;
    }
    // Trying again does not help against a person's will, a refusal or a dead node.
    bool may_retry = task->state < TASK_CANCELLED && task->attempts <= campaign->plan.retries;
    return task->state == TASK_PLANNED || task->attempts == 0 || may_retry;
}

struct tally campaign_tally(const struct campaign *campaign)
{
    struct tally tally = {0};
    for (size_t i = 0; i < campaign->ledger.task_count; i++) {
        enum task_state state =
            campaign_task_is_due(campaign, i) ? TASK_PLANNED : campaign->ledger.tasks[i].state;
        tally.in_state[state]++;
        tally.open += state < TASK_DONE;
        tally.failed += state > TASK_DONE;
    }
    return tally;
}

static wattif_status lock(struct campaign *campaign, wattif_error *err)
{
    campaign->claim.link = path_join(campaign->home.text, "lock");
    if (!files_make_folders(campaign->home.text) ||
        !claim_take(&campaign->claim, campaign->home.text, LOCK_PATIENCE_SECONDS)) {
        return error_set(err, WATTIF_ESYSTEM, "cannot lock %s: %s", campaign->home.text,
                         strerror(errno));
    }
    return WATTIF_OK;
}

static wattif_status unlock(struct campaign *campaign, wattif_status status, wattif_error *err)
{
    if (campaign->ledger.file) {
        wattif_error fault;
        if (ledger_commit(&campaign->ledger, &fault) != WATTIF_OK && status == WATTIF_OK) {
            status = error_set(err, WATTIF_ESYSTEM, "%s", fault.text);
        }
    }
    claim_release(&campaign->claim);
    return status;
}

// Its plan and folder are set.
static wattif_status prepare(struct campaign *campaign, wattif_error *err)
{
    campaign->scheduler = scheduler_find(text_of(campaign->plan.system, "scheduler"));
    campaign->calm_since_seconds = host_steady_seconds();
    campaign->next_poll_seconds = 0;
    if (!campaign->scheduler) {
        return error_set(err, WATTIF_EINPUT, "%s needs a newer wattif", campaign->folder.text);
    }
    times_load(campaign);
    ledger_close(&campaign->ledger);
    return ledger_open(&campaign->ledger, campaign->folder.text, plan_task_count(&campaign->plan),
                       err);
}

static bool find_current(struct campaign *campaign)
{
    return realpath(path_join(campaign->home.text, "current").text, campaign->folder.text) != NULL;
}

static wattif_status load(struct campaign *campaign, wattif_error *err)
{
    wattif_status status = plan_load(campaign->folder.text, &campaign->plan, err);
    return status == WATTIF_OK ? prepare(campaign, err) : status;
}

wattif_status campaign_open(struct campaign *campaign, const char *home, wattif_error *err)
{
    campaign->home = path_join("", home);
    return find_current(campaign)
               ? load(campaign, err)
               : error_set(err, WATTIF_EINPUT, "there is no campaign in %s", home);
}

void campaign_close(struct campaign *campaign)
{
    ledger_close(&campaign->ledger);
    plan_clear(&campaign->plan);
    json_decref(campaign->times);
    campaign->times = NULL;
}

static wattif_status observe(struct campaign *campaign, wattif_error *err)
{
    wattif_status status = ledger_read(&campaign->ledger, err);
    if (status != WATTIF_OK) {
        return status;
    }
    observe_results(campaign);
    double now = host_steady_seconds();
    if (now >= campaign->next_poll_seconds) {
        const struct scheduler *scheduler = campaign->scheduler;
        observe_queue(campaign);
        campaign->is_queue_full = false;
        campaign->next_poll_seconds =
            now + fmin(fmax(POLL_SHARE * (now - campaign->calm_since_seconds),
                            scheduler->least_poll_seconds),
                       scheduler->most_poll_seconds);
    }
    return WATTIF_OK;
}

// In a shared store, a look at a colleague's campaign must not run their commands as ours. The lock
// has just been made, and so shows who we are to this file system.
static bool is_ours(const struct campaign *campaign)
{
    struct stat plan;
    struct stat ours;
    return lstat(path_join(campaign->folder.text, "plan.json").text, &plan) == 0 &&
           lstat(campaign->claim.link.text, &ours) == 0 && plan.st_uid == ours.st_uid;
}

static wattif_status take_turn(struct campaign *campaign, bool submits, wattif_error *err)
{
    if (access(campaign->home.text, W_OK) != 0 && (errno == EACCES || errno == EROFS)) {
        // What the last look concluded was never written, so the journal is read afresh.
        ledger_close(&campaign->ledger);
        wattif_status status = ledger_open(&campaign->ledger, campaign->folder.text,
                                           plan_task_count(&campaign->plan), err);
        campaign->ledger.is_read_only = true;
        return status == WATTIF_OK ? observe(campaign, err) : status;
    }
    wattif_status status = lock(campaign, err);
    if (status == WATTIF_OK) {
        status = observe(campaign, err);
    }
    if (status == WATTIF_OK && submits && is_ours(campaign)) {
        status = submit_due_tasks(campaign, err);
    }
    return unlock(campaign, status, err);
}

wattif_status campaign_observe(struct campaign *campaign, wattif_error *err)
{
    return take_turn(campaign, false, err);
}

wattif_status campaign_advance(struct campaign *campaign, wattif_error *err)
{
    return take_turn(campaign, true, err);
}

static wattif_status cancel_jobs(struct campaign *campaign, wattif_error *err)
{
    const struct ledger *ledger = &campaign->ledger;
    wattif_status status = WATTIF_OK;
    for (size_t job = 1; status == WATTIF_OK && job <= ledger->jobs.count; job++) {
        const json_t *tasks = ledger->jobs.items[job - 1].tasks;
        for (size_t i = 0; i < json_array_size(tasks); i++) {
            const struct task_record *task = &ledger->tasks[job_task(tasks, i)];
            if (task->job == job && task_is_submitted(task->state)) {
                claim_renew(&campaign->claim);
                status = campaign->scheduler->cancel(campaign->folder.text, job, err);
                break;
            }
        }
    }
    return status;
}

wattif_status campaign_cancel(struct campaign *campaign, size_t *stopped, wattif_error *err)
{
    struct ledger *ledger = &campaign->ledger;
    wattif_status status = lock(campaign, err);
    if (status != WATTIF_OK || (status = observe(campaign, err)) != WATTIF_OK ||
        (status = cancel_jobs(campaign, err)) != WATTIF_OK) {
        return unlock(campaign, status, err);
    }
    observe_results(campaign);
    *stopped = 0;
    for (size_t i = 0; i < ledger->task_count; i++) {
        if (task_is_submitted(ledger->tasks[i].state) || campaign_task_is_due(campaign, i)) {
            ledger_change(ledger, i, TASK_CANCELLED, "by wattif cancel", 0);
            ++*stopped;
        }
    }
    if (*stopped > 0) {
        ledger_cancel(ledger);
    }
    return unlock(campaign, WATTIF_OK, err);
}

static void take_plan(struct campaign *campaign, struct plan *plan)
{
    plan_clear(&campaign->plan);
    campaign->plan = *plan;
    *plan = (struct plan){0};
    json_object_set_new(campaign->plan.json, "store", json_string(store_path().text));
}

static wattif_status list_hosts(struct plan *plan, wattif_error *err)
{
    json_t *hosts = json_object();
    wattif_status status =
        scheduler_find(text_of(plan->system, "scheduler"))->hosts(plan->system, hosts, err);
    const char *name = NULL;
    const json_t *why = NULL;
    json_object_foreach(hosts, name, why)
    {
        json_array_append_new(plan->hosts, json_string(name));
    }
    json_decref(hosts);
    if (status == WATTIF_OK && plan_task_count(plan) > PLAN_MOST_RUNS) {
        return error_set(err, WATTIF_EINPUT,
                         "%s: on %zu hosts this makes %s runs, and the limit is %s", plan->source,
                         json_array_size(plan->hosts), format_count(plan_task_count(plan)).text,
                         format_count(PLAN_MOST_RUNS).text);
    }
    return status;
}

wattif_status campaign_imagine(struct campaign *campaign, struct plan *plan, wattif_error *err)
{
    struct run namesake = {0};
    run_begin(&namesake, "run");
    campaign->home = campaign_home(plan->name);
    campaign->folder = path_join(campaign->home.text, namesake.id);
    run_clear(&namesake);
    take_plan(campaign, plan);
    if (!*text_of(campaign->plan.json, "store")) {
        return error_set(err, WATTIF_EINPUT, "a campaign needs a store whose path is UTF-8");
    }
    wattif_status status = campaign->plan.is_by_host ? list_hosts(&campaign->plan, err) : WATTIF_OK;
    return status == WATTIF_OK ? prepare(campaign, err) : status;
}

static wattif_status create(struct campaign *campaign, struct plan *plan, wattif_error *err)
{
    wattif_status status = campaign_imagine(campaign, plan, err);
    if (status != WATTIF_OK) {
        return status;
    }
    const char *folder = campaign->folder.text;
    struct path link = path_join(folder, "link");
    if (files_make_folders(path_join(folder, "jobs").text) &&
        files_make_folders(path_join(folder, "logs").text) &&
        files_make_folders(path_join(folder, "done").text) &&
        ((status = plan_save(folder, &campaign->plan, err)) != WATTIF_OK ||
         (symlink(campaign_id(folder), link.text) == 0 &&
          rename(link.text, path_join(campaign->home.text, "current").text) == 0))) {
        return status;
    }
    return error_set(err, WATTIF_ESYSTEM, "cannot write in %s: %s", folder, strerror(errno));
}

// Where each host is examined, one that fails is a finding, and no reason to skip the next round.
static bool is_finished(const struct campaign *campaign)
{
    struct tally tally = campaign_tally(campaign);
    return tally.open == 0 &&
           (campaign->plan.is_by_host ? !campaign->ledger.is_cancelled : tally.failed == 0);
}

static wattif_status resume(struct campaign *campaign, struct plan *plan, wattif_error *err)
{
    json_array_extend(plan->hosts, campaign->plan.hosts);
    take_plan(campaign, plan);
    ledger_resume(&campaign->ledger);
    campaign->next_poll_seconds = 0;
    return plan_save(campaign->folder.text, &campaign->plan, err);
}

static wattif_status start(struct campaign *campaign, struct plan *plan, bool wants_new,
                           enum campaign_origin *origin, wattif_error *err)
{
    *origin = CAMPAIGN_NEW;
    if (!find_current(campaign)) {
        return create(campaign, plan, err);
    }
    wattif_status status = load(campaign, err);
    if (status != WATTIF_OK || (status = observe(campaign, err)) != WATTIF_OK) {
        return status;
    }
    if (!wants_new && !is_finished(campaign)) {
        *origin = plan_matches(plan, &campaign->plan) ? CAMPAIGN_RESUMED : CAMPAIGN_EDITED;
    }
    if (*origin == CAMPAIGN_RESUMED) {
        return resume(campaign, plan, err);
    }
    struct tally tally = campaign_tally(campaign);
    if (tally.in_state[TASK_WAITING] + tally.in_state[TASK_RUNNING] > 0) {
        return error_set(err, WATTIF_EINPUT,
                         "%s%s is still under way; follow it with 'wattif status', or stop it with "
                         "'wattif cancel'",
                         wants_new ? "" : "the experiment has changed, but ", plan->name);
    }
    if (tally.open > 0) {
        ledger_cancel(&campaign->ledger); // so that its trackers submit no more
    }
    status = ledger_commit(&campaign->ledger, err);
    return status == WATTIF_OK ? create(campaign, plan, err) : status;
}

wattif_status campaign_start(struct campaign *campaign, struct plan *plan, bool wants_new,
                             enum campaign_origin *origin, wattif_error *err)
{
    campaign->home = campaign_home(plan->name);
    wattif_status status = lock(campaign, err);
    if (status == WATTIF_OK) {
        status = start(campaign, plan, wants_new, origin, err);
    }
    return unlock(campaign, status, err);
}
