// SPDX-License-Identifier: BSD-3-Clause
// Jobs on this host: a process of its own session, which outlives the tracker.
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/host.h"
#include "base/process.h"
#include "campaign/sweep/layout.h"
#include "campaign/sweep/scheduler.h"

enum { CANCEL_PATIENCE_SECONDS = 15 };

static struct scheduler_limits limits(void)
{
    return (struct scheduler_limits){PLAN_MOST_RUNS, PLAN_MOST_RUNS};
}

static wattif_status hosts(const json_t *system, json_t *found, wattif_error *err)
{
    (void)system;
    return json_object_set_new(found, host_name().text, json_string("")) == 0
               ? WATTIF_OK
               : error_no_memory(err);
}

// Its standard input is a locked file, so the lock lasts exactly as long as the job.
static _Noreturn void start_orphan(const char *script, int lock, int log)
{
    pid_t job = setsid() < 0 ? -1 : fork();
    if (job == 0) {
        dup2(lock, STDIN_FILENO);
        dup2(log, STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
        for (long file = MIN(sysconf(_SC_OPEN_MAX), 1024); --file > STDERR_FILENO;) {
            close((int)file);
        }
        execl("/bin/bash", "bash", script, (char *)NULL);
    }
    _exit(job > 0 ? EXIT_SUCCESS : errno);
}

static enum answer submit(const struct submission *submission, struct label *id, wattif_error *why)
{
    const char *folder = submission->folder;
    int lock = open(job_file(folder, submission->job, "lock").text,
                    O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    int log = open(attempt_file(folder, submission->job, 0, "log").text,
                   O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666);
    pid_t parent = lock >= 0 && log >= 0 && flock(lock, LOCK_EX) == 0 ? fork() : -1;
    if (parent == 0) {
        start_orphan(job_file(folder, submission->job, "sh").text, lock, log);
    }
    int cause = parent < 0 ? errno : 0;
    int status = 0;
    if (parent > 0 && waitpid(parent, &status, 0) == parent) {
        cause = WEXITSTATUS(status);
    }
    close(lock);
    close(log);
    *id = host_name();
    error_format(why, "cannot start a process: %s", strerror(cause));
    return cause ? ANSWER_REJECTED : ANSWER_ACCEPTED;
}

static bool is_alive(const char *folder, size_t job)
{
    int lock = open(job_file(folder, job, "lock").text, O_RDONLY | O_CLOEXEC);
    if (lock < 0) {
        return false;
    }
    bool is_locked = flock(lock, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(lock);
    return is_locked;
}

// Only the last job can be running. It has begun the tasks that have a log.
static wattif_status query(const char *folder, const struct ledger *ledger,
                           struct sightings sightings, wattif_error *err)
{
    size_t number = ledger->jobs.count;
    const struct job *job = &ledger->jobs.items[number - 1];
    if (!is_alive(folder, number)) {
        bool is_elsewhere = *job->id && strcmp(job->id, host_name().text) != 0 &&
                            access(job_file(folder, number, "ended").text, F_OK) != 0;
        return is_elsewhere ? error_set(err, WATTIF_EUNAVAILABLE,
                                        "only %s can tell whether its runs go on", job->id)
                            : WATTIF_OK;
    }
    size_t count = json_array_size(job->tasks);
    size_t current = 0;
    while (current + 1 < count &&
           (ledger->tasks[job_task(job->tasks, current + 1)].state == TASK_DONE ||
            access(attempt_file(folder, number, current + 1, "log").text, F_OK) == 0)) {
        current++;
    }
    for (size_t i = current; i < count; i++) {
        sightings.add(sightings.context, number, i, i == current ? TASK_RUNNING : TASK_WAITING, "");
    }
    return WATTIF_OK;
}

// A file reaches it from any host, and never hits a process that has inherited its number.
static wattif_status cancel(const char *folder, size_t job, wattif_error *err)
{
    wattif_status status = json_save(job_file(folder, job, "cancel").text, json_true(), err);
    double deadline_seconds = host_steady_seconds() + CANCEL_PATIENCE_SECONDS;
    while (status == WATTIF_OK && is_alive(folder, job) &&
           host_steady_seconds() < deadline_seconds) {
        process_sleep(0.02);
    }
    return status;
}

const struct scheduler local_scheduler = {
    .name = "local",
    .launcher = "mpirun -np {tasks}",
    .most_poll_seconds = 1,
    .is_serial = true,
    .limits = limits,
    .hosts = hosts,
    .submit = submit,
    .query = query,
    .cancel = cancel,
};
