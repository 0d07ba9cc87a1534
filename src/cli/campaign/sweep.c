// SPDX-License-Identifier: BSD-3-Clause
// wattif sweep: runs every combination of an experiment, here or on Slurm.
#include <stdio.h>
#include <string.h>

#include "base/words.h"
#include "campaign/sweep/experiment.h"
#include "campaign/sweep/worker.h"
#include "cli/campaign/sweep_setup.h"
#include "cli/commands.h"
#include "cli/output.h"

enum { REPEAT, SYSTEM, METRIC, LAUNCH, INIT = LAUNCH + LAUNCH_FLAG_COUNT, YES, WORK };

static const struct flag flags[] = {
    [REPEAT] = {"repeat", "N", "Run each combination N times, whatever the file says"},
    [SYSTEM] = {"system", "local|slurm|FILE", "Where to run (default the file's, or local)"},
    [METRIC] = {"metric", "METRIC", "Tabulate and fit this instead of the time"},
    LAUNCH_FLAGS(LAUNCH),
    [INIT] = {"init", NULL, "Write experiment.yaml and system.yaml, asking for what they need"},
    [YES] = {"yes", NULL, "With --init, take what is detected and ask nothing"},
    [WORK] = {"work", "DIR", NULL},
};

// With no tracker there, a local job starts the retries itself.
static void hand_over(const char *folder)
{
    struct path home = path_join(folder, "..");
    struct campaign campaign = {0};
    wattif_error err;
    // Its input is the lock that says that this job is alive.
    if (freopen("/dev/null", "r", stdin) &&
        campaign_open(&campaign, home.text, &err) == WATTIF_OK && campaign.plan.retries > 0) {
        campaign_advance(&campaign, &err);
    }
    campaign_close(&campaign);
}

static wattif_status work(const struct arguments *arguments, wattif_error *err)
{
    const char *folder = arguments_value(arguments, WORK);
    uint64_t job = 0;
    uint64_t index = WORKER_ALL_TASKS;
    wattif_status status = word_as_count(arguments->words[0], "the job", 1, UINT32_MAX, &job, err);
    if (status == WATTIF_OK && arguments->word_count > 1) {
        status = word_as_count(arguments->words[1], "the task", 0, PLAN_MOST_RUNS, &index, err);
    }
    if (status != WATTIF_OK) {
        return status;
    }
    status = worker_run(folder, job, index, err);
    if (index == WORKER_ALL_TASKS && status != WATTIF_OK) {
        hand_over(folder);
    }
    return status;
}

static wattif_status read_plan(const struct arguments *arguments, struct plan *plan,
                               wattif_error *err)
{
    if (arguments->word_count != 1) {
        return error_set(err, WATTIF_EINPUT,
                         "sweep needs one experiment file; 'wattif sweep --init' writes one");
    }
    int repeat = 0;
    wattif_status status = launch_repeat_read(arguments_value(arguments, REPEAT), &repeat, err);
    struct experiment_overrides overrides = {arguments_value(arguments, SYSTEM),
                                             arguments_value(arguments, METRIC), repeat};
    return status == WATTIF_OK ? experiment_read(arguments->words[0], overrides, plan, err)
                               : status;
}

static int run(const struct arguments *arguments)
{
    wattif_error err;
    if (arguments_value(arguments, WORK)) {
        return conclude(work(arguments, &err), &err);
    }
    if (arguments_value(arguments, INIT)) {
        return conclude(
            arguments->word_count > 0
                ? error_set(&err, WATTIF_EINPUT, "--init takes no file; it writes experiment.yaml")
                : sweep_init(!arguments_value(arguments, YES), &err),
            &err);
    }
    return sweep_launch(arguments, LAUNCH, read_plan);
}

const struct command sweep_command = {
    .name = "sweep",
    .summary = "Run every combination of parameters, here or on Slurm",
    .usage = "EXPERIMENT.yaml [OPTION...]\n"
             "--init [--yes]",
    .example = "wattif sweep experiment.yaml --system slurm",
    .more_examples = "wattif sweep --init --yes",
    .details = "An experiment is a command and the values to try; wattif-experiment(5) has all its "
               "keys:\n\n"
               "  name: sort-scaling\n"
               "  command: mpirun -np {ranks} wattif bench sort --size {size}\n"
               "  parameters:\n"
               "    ranks: [1, 2, 4]\n"
               "    size: {from: 100000, to: 10000000, factor: 10}\n"
               "  repeat: 5\n"
               "  resources: {tasks: \"{ranks}\", time: 10min}\n\n"
               "A campaign has at most 100,000 runs. Sweeping again resumes one that is "
               "unfinished. The exit status is 1 if some runs gave no result.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
