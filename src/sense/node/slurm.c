// SPDX-License-Identifier: BSD-3-Clause
// The energy that Slurm's accounting has for the steps of a run.
#include "sense/monitor.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/host.h"
#include "base/process.h"
#include "sense/node/facts.h"

#define LIMIT_SECONDS 2.0
// The database hears of a step's end a little after srun does.
#define RETRY_SECONDS 0.3
// Slurm writes "no value" as a number near 2^64.
#define MOST_JOULES 1e18
enum { READ_BYTES = 1 << 16, MOST_BYTES = 64 << 20 };

typedef ARRAY(char) answer;

struct steps {
    size_t metered;
    size_t unmetered;
    size_t running;
    double joules;
};

static pid_t start_sacct(const char *job, int output)
{
    const char *argv[] = {"env",
                          "SLURM_TIME_FORMAT=%s",
                          "sacct",
                          "-j",
                          job,
                          "-n",
                          "-P",
                          "-o",
                          "JobID,Start,End,ConsumedEnergyRaw",
                          NULL};
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0) {
        return -1;
    }
    pid_t child = -1;
    bool is_started =
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) == 0 &&
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) == 0 &&
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) == 0 &&
        posix_spawn(&child, "/usr/bin/env", &actions, NULL, (char *const *)argv, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    return is_started ? child : -1;
}

// True once it has all, as a string.
static bool read_until(int file, double deadline_seconds, answer *text)
{
    while (text->count < MOST_BYTES && ARRAY_RESERVE(*text, text->count + READ_BYTES + 1)) {
        int left_ms = (int)((deadline_seconds - host_steady_seconds()) * 1000);
        if (left_ms <= 0 || poll(&(struct pollfd){file, POLLIN, 0}, 1, left_ms) <= 0) {
            return false;
        }
        ssize_t length = read(file, text->items + text->count, READ_BYTES);
        if (length <= 0) {
            text->items[text->count] = '\0';
            return length == 0;
        }
        text->count += (size_t)length;
    }
    return false;
}

static bool run_sacct(const char *job, double deadline_seconds, answer *text)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return false;
    }
    pid_t child = start_sacct(job, ends[1]);
    close(ends[1]);
    bool is_whole = child > 0 && read_until(ends[0], deadline_seconds, text);
    close(ends[0]);
    if (child > 0) {
        kill(child, SIGKILL); // it has said all that it will be heard to
        while (waitpid(child, NULL, 0) < 0 && errno == EINTR) {
        }
    }
    return is_whole;
}

// The job's own row, and those of its batch script and the like, overlap the numbered steps.
static void add_row(char *row, double since_seconds, struct steps *steps)
{
    enum { ID, START, END, JOULES, FIELDS };
    const char *fields[FIELDS];
    for (int i = 0; i < FIELDS; i++) {
        if (!(fields[i] = strsep(&row, "|"))) {
            return;
        }
    }
    const char *dot = strchr(fields[ID], '.');
    if (!dot || !isdigit((unsigned char)dot[1]) || strtod(fields[START], NULL) < since_seconds) {
        return;
    }
    double joules = strtod(fields[JOULES], NULL);
    if (!isdigit((unsigned char)*fields[END])) {
        steps->running++;
    } else if (joules > 0 && joules < MOST_JOULES) {
        steps->metered++;
        steps->joules += joules;
    } else {
        steps->unmetered++;
    }
}

static struct steps find_steps(const char *job, double since_seconds)
{
    double deadline_seconds = host_steady_seconds() + LIMIT_SECONDS;
    struct steps steps = {0};
    answer text = {0};
    for (; run_sacct(job, deadline_seconds, &text); text.count = 0) {
        steps = (struct steps){0};
        for (char *rest = text.items, *row; (row = strsep(&rest, "\n"));) {
            add_row(row, since_seconds, &steps);
        }
        if (steps.running == 0 || host_steady_seconds() + RETRY_SECONDS > deadline_seconds) {
            break;
        }
        process_sleep(RETRY_SECONDS);
    }
    free(text.items);
    return steps;
}

// The database serves the whole cluster, so a brief command that is no srun does not trouble it.
static bool may_have_steps(const struct run *run)
{
    return host_date_seconds() - run->started_seconds >= 1 ||
           (run->command.count > 0 && text_ends_with(run->command.items[0], "srun"));
}

bool monitor_ask_slurm(struct run *run)
{
    const char *job = getenv("SLURM_JOB_ID");
    if (!job || !isdigit((unsigned char)*job) || !may_have_steps(run)) {
        return false;
    }
    struct steps steps = find_steps(job, floor(run->started_seconds));
    if (steps.metered == 0) {
        return false;
    }
    size_t missing = steps.unmetered + steps.running;
    struct label note = label_format("Slurm has no energy for %zu of the run's %zu steps", missing,
                                     missing + steps.metered);
    run_put(run,
            (struct value){WHOLE_RUN, "energy_joules", steps.joules,
                           missing ? SOURCE_ESTIMATED : SOURCE_MEASURED, missing ? note.text : ""});
    run_set_fact(run, "", FACT_COVERS, "slurm");
    struct label shared = facts_slurm_sharing(node_count_cpus(host_sysfs()));
    if (*shared.text) {
        run_set_fact(run, "", FACT_SHARED, shared.text);
    }
    return true;
}
