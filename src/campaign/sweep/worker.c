// SPDX-License-Identifier: BSD-3-Clause
// Runs a task's prologue, wattif run and epilogue, and keeps the run only if nothing disturbed it.
#include "campaign/sweep/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/host.h"
#include "base/process.h"
#include "base/random.h"
#include "base/units.h"
#include "campaign/launch.h"
#include "campaign/sweep/layout.h"
#include "campaign/sweep/ledger.h"
#include "campaign/sweep/plan.h"
#include "campaign/sweep/resources.h"
#include "store/run_file.h"

static const double KILL_AFTER_SECONDS = 5;
static const double LOOK_SECONDS = 0.25;

struct worker {
    const char *folder;
    size_t job;
    struct plan plan;
    bool is_alone; // no scheduler keeps the time or ends our children
    bool is_ending;
};

struct attempt {
    struct worker *worker;
    struct task task;
    struct path scratch; // has the run until it has proved itself, and the steps' store
    int log;
    off_t step_offset; // in the log
    int output;
    bool is_warmup;
    pid_t child;
    double start_seconds;
    double stopped_seconds; // when we told the child to end; or 0
    enum task_state state;  // TASK_RUNNING while all is well
    wattif_error why;
};

static volatile sig_atomic_t was_continued;

static void note_continuation(int signal_number)
{
    (void)signal_number;
    was_continued = 1;
}

// The first cause counts.
#define give_up(attempt, end, ...) \
    do { \
        if ((attempt)->state == TASK_RUNNING) { \
            (attempt)->state = (end); \
            error_format(&(attempt)->why, __VA_ARGS__); \
        } \
    } while (0)

static void export_all(const char *prefix, json_t *variables)
{
    const char *name = NULL;
    const json_t *value = NULL;
    json_object_foreach(variables, name, value)
    {
        setenv(label_format("%s%s", prefix, name).text, json_string_value(value), 1);
    }
}

static bool prepare_child(void *context)
{
    const struct attempt *attempt = context;
    export_all("WATTIF_PARAM_", json_object_get(attempt->task.point, "parameters"));
    export_all("", json_object_get(attempt->task.point, "environment"));
    setenv("WATTIF_REPETITION", label_format("%zu", attempt->task.repetition + 1).text, 1);
    setenv("WATTIF_WARMUP", attempt->is_warmup ? "1" : "0", 1);
    setenv("WATTIF_STORE", path_join(attempt->scratch.text, "runs.db").text, 1);
    return (!attempt->worker->is_alone || setpgid(0, 0) == 0) &&
           dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0 &&
           dup2(attempt->output, STDOUT_FILENO) >= 0 && dup2(attempt->log, STDERR_FILENO) >= 0;
}

static void note_child(void *context, pid_t child)
{
    ((struct attempt *)context)->child = child;
}

static bool is_cancelled(const struct worker *worker)
{
    return access(job_file(worker->folder, worker->job, "cancel").text, F_OK) == 0;
}

static double watch_child(void *context)
{
    struct attempt *attempt = context;
    if (!attempt->worker->is_alone) {
        return INFINITY;
    }
    double now = host_steady_seconds();
    double limit = resources_time_seconds(json_object_get(attempt->task.point, "resources"));
    bool is_late = limit > 0 && now - attempt->start_seconds > limit;
    if (attempt->stopped_seconds == 0 && (is_late || is_cancelled(attempt->worker))) {
        if (is_late) {
            give_up(attempt, TASK_TIMED_OUT, "it took over %s", format_seconds(limit).text);
        }
        give_up(attempt, TASK_CANCELLED, "by wattif cancel");
        attempt->stopped_seconds = now;
        kill(-attempt->child, SIGTERM);
    } else if (attempt->stopped_seconds > 0 &&
               now - attempt->stopped_seconds > KILL_AFTER_SECONDS) {
        kill(-attempt->child, SIGKILL);
    }
    return LOOK_SECONDS;
}

// The last line that the step has logged, if it is wattif's own.
static wattif_error last_message(const struct attempt *attempt)
{
    wattif_error message = {""};
    char tail[sizeof message.text] = "";
    off_t from =
        MAX(lseek(attempt->log, 0, SEEK_END) - (off_t)sizeof tail + 1, attempt->step_offset);
    if (pread(attempt->log, tail, sizeof tail - 1, from) > 0) {
        const char *line = text_trim(tail);
        line = strrchr(line, '\n') ? strrchr(line, '\n') + 1 : line;
        if (text_starts_with(line, "wattif: ")) {
            error_format(&message, "%s", line + strlen("wattif: "));
        }
    }
    return message;
}

static void run_step(struct attempt *attempt, const char *what, const char *const *argv, int output)
{
    attempt->output = output;
    attempt->step_offset = lseek(attempt->log, 0, SEEK_END);
    struct process_end end =
        process_run((char *const *)argv,
                    (struct process_hooks){attempt, prepare_child, note_child, watch_child});
    if (end.was_interrupted) {
        attempt->worker->is_ending = true;
        give_up(attempt, TASK_CANCELLED, "its job was told to end");
    } else if (end.start_errno) {
        give_up(attempt, TASK_FAILED, "cannot run %s: %s", argv[0], strerror(end.start_errno));
    } else if (end.signal) {
        give_up(attempt, TASK_FAILED, "the %s died of signal %d (%s)", what, end.signal,
                strsignal(end.signal));
    } else if (end.exit_status == EXIT_OWN_FAILURE && *last_message(attempt).text) {
        give_up(attempt, TASK_FAILED, "%s", last_message(attempt).text);
    } else if (end.exit_status) {
        give_up(attempt, TASK_FAILED, "the %s exited with %d%s", what, end.exit_status,
                end.exit_status == 127 ? " (not found)" : "");
    }
}

static void run_script(struct attempt *attempt, const char *what, const char *script)
{
    if (*script) {
        run_step(attempt, what, (const char *[]){"/bin/bash", "-e", "-c", script, what, NULL},
                 attempt->log);
    }
}

static void run_command(struct attempt *attempt)
{
    const json_t *options = json_object_get(attempt->task.point, "options");
    const json_t *command = json_object_get(attempt->task.point, "command");
    struct path wattif = path_join(files_program_folder().text, "wattif");
    struct label tag =
        label_format("--tag=" TAG_CAMPAIGN "=%s", campaign_id(attempt->worker->folder));
    const char *start[] = {
        wattif.text, "run", "--json", "--unstored", "--name", attempt->worker->plan.name, tag.text};
    const char **argv = calloc(
        COUNT_OF(start) + json_array_size(options) + json_array_size(command) + 2, sizeof *argv);
    int output = open(path_join(attempt->scratch.text, "run.json").text,
                      O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (argv && output >= 0) {
        const char **next = mempcpy(argv, start, sizeof start);
        for (size_t i = 0; i < json_array_size(options); i++) {
            *next++ = text_at(options, i);
        }
        *next++ = "--";
        for (size_t i = 0; i < json_array_size(command); i++) {
            *next++ = text_at(command, i);
        }
        run_step(attempt, "command", argv, output);
    } else {
        give_up(attempt, TASK_FAILED, "cannot write in %s: %s", attempt->scratch.text,
                strerror(errno));
    }
    close(output);
    free(argv);
}

static void execute(struct attempt *attempt)
{
    const struct plan *plan = &attempt->worker->plan;
    if (attempt->is_warmup) {
        dprintf(attempt->log, "wattif: warming up\n");
    } else {
        dprintf(attempt->log, "wattif: measuring %s\n", task_describe(plan, attempt->task).text);
    }
    run_script(attempt, "prologue", plan->prologue);
    if (attempt->state != TASK_RUNNING) {
        return;
    }
    was_continued = 0;
    run_command(attempt);
    if (was_continued && !attempt->is_warmup) {
        give_up(attempt, TASK_SUSPENDED, "it was stopped for a while, so its times mean nothing");
    }
    if (attempt->state == TASK_RUNNING || attempt->state == TASK_FAILED) {
        run_script(attempt, "epilogue", plan->epilogue);
    }
}

static void name_run(char *id, const struct attempt *attempt, size_t point, size_t repetition)
{
    uint64_t hash = hash_text(1, campaign_id(attempt->worker->folder));
    hash = hash_mix(hash_mix(hash_mix(hash + point) + attempt->task.host_index) + repetition);
    snprintf(id, RUN_ID_LENGTH + 1, "%012" PRIx64, hash >> 16);
}

static bool keep(void *context, const struct run *measured)
{
    struct attempt *attempt = context;
    struct run run = *measured;
    name_run(run.id, attempt, attempt->task.point_index, attempt->task.repetition);
    name_run(run.batch, attempt,
             (size_t)json_integer_value(json_object_get(attempt->task.point, "batch")), 0);
    struct store_receipt receipt;
    wattif_error err;
    // Such a run would stand in the table under a setting that it did not have.
    const char *knob_failure = run_any_fact(&run, FACT_KNOB_FAILURE);
    if (run.status != RUN_OK) {
        give_up(attempt, TASK_FAILED, "the run is %s", run_status_names[run.status]);
    } else if (knob_failure) {
        give_up(attempt, TASK_FAILED, "%s", knob_failure);
    } else if (store_keep(text_of(attempt->worker->plan.json, "store"), &run, &receipt, &err) !=
               WATTIF_OK) {
        give_up(attempt, TASK_FAILED, "%s", err.text);
    } else {
        attempt->state = TASK_DONE;
        dprintf(attempt->log, "wattif: this is run %s%s%s\n", run.id, *receipt.why.text ? "; " : "",
                receipt.why.text);
    }
    return false;
}

// It warms up, and stores its runs, by itself.
static void search(struct attempt *attempt)
{
    struct path wattif = path_join(files_program_folder().text, "wattif");
    run_step(attempt, "search",
             (const char *[]){wattif.text, "tune", "--work", attempt->worker->folder, NULL},
             attempt->log);
    if (attempt->state == TASK_RUNNING) {
        attempt->state = TASK_DONE;
    }
}

// Gives the seconds of the longest execution.
static double measure(struct attempt *attempt)
{
    const struct plan *plan = &attempt->worker->plan;
    if (attempt->log < 0 || !mkdtemp(attempt->scratch.text)) {
        give_up(attempt, TASK_FAILED, "cannot write in %s: %s", attempt->worker->folder,
                strerror(errno));
        return 0;
    }
    if (plan_is_tuning(plan)) {
        search(attempt);
    }
    double longest_seconds = 0;
    for (int left = task_executions(plan, attempt->task);
         left-- > 0 && attempt->state == TASK_RUNNING;) {
        double start_seconds = host_steady_seconds();
        attempt->is_warmup = left > 0;
        execute(attempt);
        longest_seconds = fmax(longest_seconds, host_steady_seconds() - start_seconds);
    }
    if (process_asked_to_end()) {
        give_up(attempt, TASK_CANCELLED, "its job was told to end");
    }
    if (attempt->state == TASK_RUNNING) {
        wattif_error err = {"wattif run gave no result"};
        run_file_read(path_join(attempt->scratch.text, "run.json").text, keep, attempt, &err);
        give_up(attempt, TASK_FAILED, "%s", err.text);
    }
    files_remove_tree(attempt->scratch.text);
    return longest_seconds;
}

static wattif_status run_task(struct worker *worker, size_t index, size_t number, wattif_error *err)
{
    struct path done = done_file(worker->folder, number);
    struct path failed = attempt_file(worker->folder, worker->job, index, "failed");
    if (access(done.text, F_OK) == 0) {
        return WATTIF_OK;
    }
    unlink(failed.text); // from before a requeue
    struct attempt attempt = {
        .worker = worker,
        .task = plan_task(&worker->plan, number),
        .scratch = path_join(worker->folder, "jobs/scratch-XXXXXX"),
        .log = open(attempt_file(worker->folder, worker->job, index, "log").text,
                    O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666),
        .start_seconds = host_steady_seconds(),
        .state = TASK_RUNNING,
    };
    double seconds = measure(&attempt);
    if (attempt.state != TASK_DONE) {
        dprintf(attempt.log, "wattif: %s: %s\n", task_state_names[attempt.state], attempt.why.text);
    }
    close(attempt.log);
    json_t *outcome = json_pack("{ss so sf sf}", "state", task_state_names[attempt.state], "why",
                                json_text(attempt.why.text), "seconds", seconds, "total_seconds",
                                host_steady_seconds() - attempt.start_seconds);
    wattif_status status =
        json_save(attempt.state == TASK_DONE ? done.text : failed.text, outcome, err);
    json_decref(outcome);
    if (status == WATTIF_OK && attempt.state != TASK_DONE) {
        return error_set(err, WATTIF_ESYSTEM, "job %zu ends without all of its results",
                         worker->job);
    }
    return status;
}

static wattif_status run_tasks(struct worker *worker, const json_t *tasks, size_t index,
                               wattif_error *err)
{
    size_t end = worker->is_alone ? json_array_size(tasks) : index + 1;
    if (end == 0 || end > json_array_size(tasks)) {
        return error_set(err, WATTIF_EINPUT, "job %zu has no such task", worker->job);
    }
    wattif_status status = WATTIF_OK;
    for (size_t i = worker->is_alone ? 0 : index;
         i < end && !worker->is_ending && !process_asked_to_end() && !is_cancelled(worker); i++) {
        wattif_status outcome = run_task(worker, i, job_task(tasks, i), err);
        status = outcome != WATTIF_OK ? outcome : status;
    }
    return status;
}

wattif_status worker_run(const char *folder, size_t job, size_t index, wattif_error *err)
{
    struct worker worker = {.folder = folder, .job = job, .is_alone = index == WORKER_ALL_TASKS};
    json_t *orders = json_load_file(job_file(folder, job, "json").text, 0, NULL);
    wattif_status status = plan_load(folder, &worker.plan, err);
    if (status == WATTIF_OK) {
        // So that a command can say "wattif bench" wherever wattif is installed.
        char *path = text_format("%s:%s", getenv("PATH") ? getenv("PATH") : "/usr/bin:/bin",
                                 files_program_folder().text);
        if (path) {
            setenv("PATH", path, 1);
        }
        free(path);
        process_hold_signals();
        sigaction(SIGCONT,
                  &(struct sigaction){.sa_handler = note_continuation, .sa_flags = SA_RESTART},
                  NULL);
        status = run_tasks(&worker, json_object_get(orders, "tasks"), index, err);
        process_release_signals();
    }
    // Other hosts cannot see its lock, and would wait for the missing results.
    if (worker.is_alone && status != WATTIF_OK) {
        json_save(job_file(folder, job, "ended").text, json_true(), &(wattif_error){0});
    }
    json_decref(orders);
    plan_clear(&worker.plan);
    return status;
}
