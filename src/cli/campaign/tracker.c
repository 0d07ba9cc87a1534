// SPDX-License-Identifier: BSD-3-Clause
// The live tracker of sweep and status.
#include "cli/campaign/tracker.h"

#include <math.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/host.h"
#include "base/process.h"
#include "base/units.h"
#include "campaign/sweep/experiment.h"
#include "campaign/sweep/layout.h"
#include "campaign/sweep/study.h"
#include "campaign/sweep/times.h"
#include "cli/campaign/sweep_results.h"
#include "cli/campaign/tune_follow.h"
#include "cli/campaign/tune_report.h"
#include "cli/command.h"
#include "cli/noise/rank.h"
#include "cli/selection.h"

enum { MOST_FAILURES_SHOWN = 10, MOST_REASONS = 3, BAR_COLUMNS = 12 };
static const double MOST_CPU_SHARE = 0.02;

wattif_status tracker_open(const char *word, struct campaign *campaign, wattif_error *err)
{
    struct stat about;
    struct label name = label_format("%s", word);
    bool is_file = stat(word, &about) == 0 && S_ISREG(about.st_mode) && !(about.st_mode & S_IXUSR);
    if (is_file || experiment_has_suffix(word)) {
        wattif_status status = experiment_name(word, &name, err);
        if (status != WATTIF_OK) {
            return status;
        }
    }
    struct path home = campaign_home(name.text);
    if (access(path_join(home.text, "current").text, F_OK) != 0) {
        return error_set(err, WATTIF_EINPUT,
                         "no campaign is called '%s'; 'wattif status' lists them, and 'wattif "
                         "sweep FILE' starts one",
                         printable(name.text, 80).text);
    }
    return campaign_open(campaign, home.text, err);
}

// How many tasks wait for each reason.
static json_t *waiting_reasons(const struct campaign *campaign)
{
    json_t *reasons = json_object();
    for (size_t i = 0; i < campaign->ledger.task_count; i++) {
        const struct task_record *task = &campaign->ledger.tasks[i];
        if (task_is_submitted(task->state) && *task->why) {
            json_int_t count = json_integer_value(json_object_get(reasons, task->why));
            json_object_set_new(reasons, task->why, json_integer(count + 1));
        }
    }
    return reasons;
}

static size_t waiting_count(struct tally tally)
{
    return tally.open - tally.in_state[TASK_RUNNING];
}

static struct label counts_line(const struct campaign *campaign)
{
    struct tally tally = campaign_tally(campaign);
    struct label line =
        label_format("%zu of %zu done", tally.in_state[TASK_DONE], campaign->ledger.task_count);
    for (enum task_state state = TASK_FAILED; state < TASK_STATES; state++) {
        if (tally.in_state[state]) {
            label_append(&line, ", %zu %s", tally.in_state[state], task_state_names[state]);
        }
    }
    if (tally.open > 0) {
        label_append(&line, ", %zu running, %zu waiting", tally.in_state[TASK_RUNNING],
                     waiting_count(tally));
    }
    json_t *reasons = waiting_reasons(campaign);
    size_t left = MIN(json_object_size(reasons), MOST_REASONS);
    const char *before = " (";
    for (void *at = json_object_iter(reasons); left-- > 0;
         at = json_object_iter_next(reasons, at)) {
        label_append(&line, "%s%s%s", before, printable(json_object_iter_key(at), 40).text,
                     left ? "" : ")");
        before = ", ";
    }
    json_decref(reasons);
    return line;
}

struct label tracker_headline(const struct campaign *campaign)
{
    if (plan_is_tuning(&campaign->plan)) {
        return tune_headline(campaign);
    }
    struct label line = counts_line(campaign);
    double seconds = times_left_seconds(campaign);
    if (seconds > 0) {
        label_append(&line, ", about %.0f %s left",
                     ceil(seconds / (seconds < 120    ? 1
                                     : seconds < 7200 ? 60
                                                      : 3600)),
                     seconds < 120    ? "s"
                     : seconds < 7200 ? "min"
                                      : "h");
    }
    return line;
}

static void redraw(const struct campaign *campaign)
{
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    size_t total = campaign->ledger.task_count;
    size_t filled = (total - campaign_tally(campaign).open) * BAR_COLUMNS / total;
    char bar[BAR_COLUMNS + 1] = {0};
    memset(bar, '.', BAR_COLUMNS);
    memset(bar, '#', filled);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79,
            label_format("[%s] %s", bar, tracker_headline(campaign).text).text);
}

wattif_status tracker_follow(struct campaign *campaign, wattif_error *err)
{
    if (plan_is_tuning(&campaign->plan)) {
        return tune_follow(campaign, false, err);
    }
    const char *erase = isatty(STDERR_FILENO) ? "\r\033[K" : "";
    double start_seconds = host_steady_seconds();
    clock_t last_turn = clock();
    wattif_error told = {""};
    wattif_status status = WATTIF_OK;
    while ((status = campaign_advance(campaign, err)) == WATTIF_OK &&
           campaign_tally(campaign).open > 0) {
        double elapsed_seconds = host_steady_seconds() - start_seconds;
        if (*campaign->trouble.text && strcmp(campaign->trouble.text, told.text) != 0) {
            told = campaign->trouble;
            fputs(erase, stderr);
            say("will try again: %s", told.text);
        }
        if (*erase) {
            redraw(campaign);
        }
        // A large campaign is looked at less often, so as not to disturb runs on this host.
        double cost_seconds = (double)(clock() - last_turn) / CLOCKS_PER_SEC;
        last_turn = clock();
        process_sleep(fmax(fmin(0.02 + elapsed_seconds / 20, 2), cost_seconds / MOST_CPU_SHARE));
    }
    fputs(erase, stderr);
    return status;
}

static bool has_failed(const struct campaign *campaign, size_t task)
{
    return campaign->ledger.tasks[task].state > TASK_DONE && !campaign_task_is_due(campaign, task);
}

// Empty if it never started.
static struct path log_of(const struct campaign *campaign, const struct task_record *task)
{
    struct path log = attempt_file(campaign->folder.text, task->job, task->index, "log");
    return access(log.text, F_OK) == 0 ? log : (struct path){""};
}

json_t *tracker_json(const struct campaign *campaign)
{
    json_t *failures = json_array();
    for (size_t i = 0; i < campaign->ledger.task_count; i++) {
        const struct task_record *record = &campaign->ledger.tasks[i];
        if (has_failed(campaign, i)) {
            struct task task = plan_task(&campaign->plan, i);
            struct path log = log_of(campaign, record);
            json_array_append_new(failures,
                                  json_pack("{ss ss sO ss? si so}", "state",
                                            task_state_names[record->state], "reason", record->why,
                                            "parameters", json_object_get(task.point, "parameters"),
                                            "host", *task.host ? task.host : NULL, "repetition",
                                            (int)task.repetition + 1, "log",
                                            *log.text ? json_text(log.text) : json_null()));
        }
    }
    struct tally tally = campaign_tally(campaign);
    return json_pack("{ss ss ss so si si si si si so so so}", "name", campaign->plan.name,
                     "campaign", campaign_id(campaign->folder.text), "scheduler",
                     campaign->scheduler->name, "folder", json_text(campaign->folder.text),
                     "planned", (int)campaign->ledger.task_count, "done",
                     (int)tally.in_state[TASK_DONE], "running", (int)tally.in_state[TASK_RUNNING],
                     "waiting", (int)waiting_count(tally), "failed", (int)tally.failed,
                     "waiting_reasons", waiting_reasons(campaign), "left_seconds",
                     json_number_or_null(times_left_seconds(campaign)), "failures", failures);
}

// Tasks that never started, for one reason, share a line.
static void tell_failures(const struct campaign *campaign)
{
    const char *last_reason = NULL;
    size_t lines = 0;
    size_t untold = 0;
    for (size_t i = 0; i < campaign->ledger.task_count; i++) {
        const struct task_record *task = &campaign->ledger.tasks[i];
        if (!has_failed(campaign, i)) {
            continue;
        }
        struct path log = lines < MOST_FAILURES_SHOWN ? log_of(campaign, task) : (struct path){""};
        if (lines == MOST_FAILURES_SHOWN ||
            (!*log.text && task->why == last_reason && !campaign->plan.is_by_host)) {
            untold++;
            continue;
        }
        say("%s: %s: %s%s%s", task_describe(&campaign->plan, plan_task(&campaign->plan, i)).text,
            task_state_names[task->state], task->why, *log.text ? "; see " : "", log.text);
        last_reason = task->why;
        lines++;
    }
    if (untold > 0) {
        say("and %zu more, which 'wattif status --json' lists", untold);
    }
}

static wattif_status report_results(const struct campaign *campaign, json_t *object,
                                    wattif_error *err)
{
    if (plan_is_study(&campaign->plan)) {
        return noise_rank_study(&campaign->plan, campaign_id(campaign->folder.text), object, err);
    }
    json_t *parameters = json_object_get(json_array_get(campaign->plan.points, 0), "parameters");
    const char **names = calloc(json_object_size(parameters) + 2, sizeof *names);
    struct sweep_results_request request = {.campaign = campaign_id(campaign->folder.text),
                                            .parameters = names,
                                            .is_by_host = campaign->plan.is_by_host,
                                            .metric = *campaign->plan.metric ? campaign->plan.metric
                                                                             : NULL};
    if (!names) {
        return error_no_memory(err);
    }
    for (void *at = json_object_iter(parameters); at; at = json_object_iter_next(parameters, at)) {
        names[request.parameter_count++] = json_object_iter_key(at);
    }
    if (*text_of(json_array_get(campaign->plan.points, 0), "noise") &&
        !json_object_get(parameters, "noise")) {
        names[request.parameter_count++] = "noise";
    }
    struct store *store = NULL;
    wattif_status status = open_store(&store, err);
    if (status == WATTIF_OK) {
        status = sweep_results_report(store, &request, object, err);
    }
    store_close(store);
    free(names);
    return status;
}

int tracker_report(const struct campaign *campaign, bool as_json)
{
    if (plan_is_tuning(&campaign->plan)) {
        return tune_report(campaign, as_json);
    }
    struct tally tally = campaign_tally(campaign);
    json_t *object = as_json ? tracker_json(campaign) : NULL;
    if (!as_json) {
        write_line(stdout, "%s: %s", campaign->plan.name, tracker_headline(campaign).text);
    }
    wattif_error err;
    int exit_status = tally.open == 0 && tally.in_state[TASK_DONE] > 0
                          ? conclude(report_results(campaign, object, &err), &err)
                          : EXIT_DONE;
    if (as_json && conclude(json_print(object, &err), &err) != EXIT_DONE) {
        exit_status = EXIT_FAILED;
    }
    fflush(stdout);
    tell_failures(campaign);
    if (tally.open > 0 && *campaign->trouble.text) {
        say("warning: %s", campaign->trouble.text);
    }
    if (tally.open == 0 && tally.failed > 0 && !campaign->plan.is_by_host) {
        say("%s again to retry what is not done, or add --new to start over",
            plan_is_study(&campaign->plan) ? "study" : "sweep");
    }
    return tally.failed > 0 ? EXIT_FAILED : exit_status;
}
