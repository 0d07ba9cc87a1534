// SPDX-License-Identifier: BSD-3-Clause
// Jobs as Slurm arrays, known by their names, which we choose before we submit them.
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "campaign/sweep/client.h"
#include "campaign/sweep/layout.h"
#include "campaign/sweep/resources.h"
#include "campaign/sweep/scheduler.h"

static struct label job_prefix(const char *folder)
{
    return label_format("wattif-%s-", campaign_id(folder));
}

static bool mentions(const char *text, const char *const *phrases)
{
    while (*phrases && !strcasestr(text, *phrases)) {
        phrases++;
    }
    return *phrases != NULL;
}

static size_t configured(const char *config, const char *key, size_t otherwise)
{
    const char *at = config ? strstr(config, key) : NULL;
    at = at ? at + strlen(key) + strspn(at + strlen(key), " =") : "";
    return isdigit((unsigned char)*at) ? strtoul(at, NULL, 10) : otherwise;
}

static struct scheduler_limits limits(void)
{
    char *config = NULL;
    client_ask((const char *[]){"scontrol", "show", "config", NULL}, &config, &(wattif_error){0});
    size_t indices = configured(config, "\nMaxArraySize", 1001);
    size_t tasks = configured(config, "max_array_tasks", indices);
    size_t jobs = configured(config, "\nMaxJobCount", 10000) / 2; // that is for all users
    free(config);
    return (struct scheduler_limits){MAX(MIN(indices, tasks), 1), MAX(jobs, 1)};
}

// Cuts a line at '|'. The last field takes the rest, and absent ones are "".
static bool next_row(char **rest, const char **fields, size_t count)
{
    char *line = strsep(rest, "\n");
    bool has_row = line != NULL;
    for (size_t i = 0; i < count; i++) {
        char *field = i + 1 < count ? strsep(&line, "|") : line;
        fields[i] = field ? text_trim(field) : "";
    }
    return has_row;
}

static wattif_status hosts(const json_t *system, json_t *found, wattif_error *err)
{
    static const char *const unusable[] = {"down",   "drain",   "fail", "maint", "inval",
                                           "future", "unknown", "*",    NULL};
    const char *partition = text_of(system, "partition");
    struct label choice = label_format("--partition=%s", partition);
    char *output = NULL;
    wattif_status status =
        client_ask((const char *[]){"sinfo", "--noheader", "--Node", "--format=%N|%P|%T|%E",
                                    *partition ? choice.text : NULL, NULL},
                   &output, err);
    const char *row[4];
    for (char *rest = output; next_row(&rest, row, COUNT_OF(row));) {
        if (*row[0] && (*partition || text_ends_with(row[1], "*"))) {
            struct label why = label_format("the node is %s (%s)", row[2], row[3]);
            json_object_set_new(found, row[0],
                                json_text(mentions(row[2], unusable) ? why.text : ""));
        }
    }
    free(output);
    if (status == WATTIF_OK && json_object_size(found) == 0) {
        return error_set(err, WATTIF_EINPUT,
                         "sinfo shows no node in %s partition%s%s; name another in a system file",
                         *partition ? "the" : "a default", *partition ? " " : "", partition);
    }
    return status;
}

static void write_directives(const struct submission *submission, FILE *script)
{
    const json_t *system = submission->plan->system;
    const json_t *extra = json_object_get(system, "sbatch");
    for (size_t i = 0; i < json_array_size(extra); i++) {
        fprintf(script, "#SBATCH %s\n", text_at(extra, i));
    }
    const char *const named[][2] = {{"partition", text_of(system, "partition")},
                                    {"account", text_of(system, "account")},
                                    {"nodelist", submission->host}};
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        if (*named[i][1]) {
            fprintf(script, "#SBATCH --%s=%s\n", named[i][0], named[i][1]);
        }
    }
    if (*submission->host && !*text_of(submission->resources, "nodes")) {
        fputs("#SBATCH --nodes=1\n", script);
    }
    resources_write_directives(submission->resources, script);
    long minutes = lround(ceil(submission->limit_seconds / 60));
    if (minutes > 0) {
        fprintf(script, "#SBATCH --time=%ld-%02ld:%02ld:00\n", minutes / 1440, minutes / 60 % 24,
                minutes % 60);
    }
    if (json_array_size(submission->tasks) > 1) {
        // The runs that examine one host take turns.
        fprintf(script, "#SBATCH --array=0-%zu%s\n", json_array_size(submission->tasks) - 1,
                *submission->host ? "%1" : "");
    }
    // Some releases of srun do not inherit it.
    if (*text_of(submission->resources, "cpus")) {
        fprintf(script, "export SRUN_CPUS_PER_TASK=%s\n", text_of(submission->resources, "cpus"));
    }
}

// What we rely on is on the command line, where no SBATCH_ variable overrides it.
static enum answer submit(const struct submission *submission, struct label *id, wattif_error *why)
{
    static const char *const full[] = {"MaxSubmit", "GrpSubmit", "temporarily", NULL};
    static const char *const unsure[] = {"timed out", "Zero Bytes", "Unexpected message", NULL};
    size_t job = submission->job;
    struct label name = label_format("%s%zu", job_prefix(submission->folder).text, job);
    struct label log =
        label_format("logs/%zu-%s.log", job, json_array_size(submission->tasks) > 1 ? "%a" : "0");
    struct path script = job_file(submission->folder, job, "sh");
    char *output = NULL;
    wattif_status status =
        client_ask((const char *[]){"sbatch", "--parsable", "--job-name", name.text, "--chdir",
                                    submission->folder, "--output", log.text, "--error", log.text,
                                    "--open-mode=append", script.text, NULL},
                   &output, why);
    if (status != WATTIF_OK) {
        return status != WATTIF_ESYSTEM      ? ANSWER_REJECTED
               : mentions(why->text, full)   ? ANSWER_QUEUE_FULL
               : mentions(why->text, unsure) ? ANSWER_UNKNOWN
                                             : ANSWER_REJECTED;
    }
    // A site's wrapper may print a greeting first.
    const char *last = strrchr(text_trim(output), '\n');
    last = last ? last + 1 : text_trim(output);
    *id = label_format("%.*s", (int)strcspn(last, ";"), last);
    free(output);
    return ANSWER_ACCEPTED;
}

// A state that a later release adds counts as running. COMPLETED proves nothing.
static enum task_state state_named(const char *name)
{
    static const struct {
        const char *name;
        enum task_state state;
    } states[] = {
        {"PENDING", TASK_WAITING},      {"CONFIGURING", TASK_WAITING},
        {"REQUEUE", TASK_WAITING},      {"RESV_DEL_HOLD", TASK_WAITING},
        {"SPECIAL_EXIT", TASK_WAITING}, {"COMPLETED", TASK_VANISHED},
        {"FAILED", TASK_FAILED},        {"OUT_OF_MEMORY", TASK_FAILED},
        {"TIMEOUT", TASK_TIMED_OUT},    {"DEADLINE", TASK_TIMED_OUT},
        {"CANCELLED", TASK_CANCELLED},  {"NODE_FAIL", TASK_LOST},
        {"BOOT_FAIL", TASK_LOST},       {"PREEMPTED", TASK_LOST},
        {"REVOKED", TASK_LOST},
    };
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        if (text_starts_with(name, states[i].name)) {
            return states[i].state;
        }
    }
    return TASK_RUNNING;
}

// `indices` is "N/A" outside an array, and a list such as "2-5,7" for tasks that never started.
static void add_row(struct sightings sightings, size_t job, const char *indices, const char *name,
                    const char *reason)
{
    enum task_state state = state_named(name);
    struct label why = {""};
    if (strcmp(name, "PENDING") == 0) {
        why = label_format("%s", strcmp(reason, "None") == 0 ? "" : reason);
    } else if (state != TASK_RUNNING || strcmp(name, "COMPLETING") == 0) {
        why = label_format("Slurm says %s", name);
    }
    char *end = NULL;
    do {
        size_t first = strtoul(end ? end + 1 : indices, &end, 10);
        size_t last = *end == '-' ? strtoul(end + 1, &end, 10) : first;
        size_t step = *end == ':' ? strtoul(end + 1, &end, 10) : 1;
        for (size_t i = first; i <= MIN(last, PLAN_MOST_RUNS); i += MAX(step, 1)) {
            sightings.add(sightings.context, job, i, state, why.text);
        }
    } while (*end == ',');
}

static wattif_status query(const char *folder, const struct ledger *ledger,
                           struct sightings sightings, wattif_error *err)
{
    struct label prefix = job_prefix(folder);
    char *output = NULL;
    wattif_status status = client_ask(
        (const char *[]){"squeue", "--me", "--all", "--noheader", "--array", "--states=all",
                         "--Format=Name:|,ArrayTaskID:|,State:|,Reason:", NULL},
        &output, err);
    const char *row[4];
    for (char *rest = output; next_row(&rest, row, COUNT_OF(row));) {
        size_t job = text_starts_with(row[0], prefix.text)
                         ? strtoul(row[0] + strlen(prefix.text), NULL, 10)
                         : 0;
        if (job > 0 && job <= ledger->jobs.count &&
            (isdigit((unsigned char)*row[1]) ||
             json_array_size(ledger->jobs.items[job - 1].tasks) == 1)) {
            add_row(sightings, job, row[1], row[2], row[3]);
        }
    }
    free(output);
    return status;
}

static wattif_status cancel(const char *folder, size_t job, wattif_error *err)
{
    struct label name = label_format("--name=%s%zu", job_prefix(folder).text, job);
    struct label user = label_format("--user=%u", (unsigned)getuid());
    char *output = NULL;
    wattif_status status =
        client_ask((const char *[]){"scancel", user.text, name.text, NULL}, &output, err);
    free(output);
    return status;
}

const struct scheduler slurm_scheduler = {
    .name = "slurm",
    .launcher = "srun",
    .grace_seconds = 30,
    .least_poll_seconds = 1,
    .most_poll_seconds = 60,
    .limits = limits,
    .hosts = hosts,
    .write_directives = write_directives,
    .submit = submit,
    .query = query,
    .cancel = cancel,
};
