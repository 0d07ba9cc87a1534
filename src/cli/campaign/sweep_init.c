// SPDX-License-Identifier: BSD-3-Clause
// sweep --init: a first experiment and a system file, from questions and from what is detected.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/shell.h"
#include "campaign/sweep/client.h"
#include "campaign/sweep/template.h"
#include "cli/campaign/sweep_setup.h"
#include "cli/command.h"

#define EXPERIMENT_FILE "experiment.yaml"
#define SYSTEM_FILE "system.yaml"

enum { SCHEDULER, PARTITION, ACCOUNT, LAUNCHER, MODULES, NAME, COMMAND, QUESTIONS };
static const char *const questions[QUESTIONS] = {"Scheduler (local or slurm)",
                                                 "Partition",
                                                 "Account",
                                                 "Launcher",
                                                 "Modules to load",
                                                 "Name of the experiment",
                                                 "Command, with {size} and {ranks} for the values"};

struct answers {
    char texts[QUESTIONS][2048];
};

static void set(struct answers *answers, size_t question, const char *text)
{
    snprintf(answers->texts[question], sizeof answers->texts[question], "%s", text ? text : "");
}

static void detect(struct answers *answers)
{
    char *partitions = NULL;
    bool has_slurm = client_ask((const char *[]){"sinfo", "--noheader", "--format=%P", NULL},
                                &partitions, &(wattif_error){0}) == WATTIF_OK;
    set(answers, SCHEDULER, has_slurm ? "slurm" : "local");
    for (char *rest = partitions, *line; (line = strsep(&rest, "\n"));) {
        if (text_ends_with(line, "*")) {
            line[strlen(line) - 1] = '\0';
            set(answers, PARTITION, line);
        }
    }
    free(partitions);
    set(answers, ACCOUNT, getenv("SBATCH_ACCOUNT"));
    set(answers, MODULES, getenv("LOADEDMODULES"));
    for (char *colon; (colon = strchr(answers->texts[MODULES], ':'));) {
        *colon = ' ';
    }
    set(answers, NAME, "sort-scaling");
    set(answers, COMMAND, "{launcher} wattif bench sort --size {size}");
}

static bool is_acceptable(size_t question, const char *text)
{
    return question == SCHEDULER ? scheduler_find(text) != NULL
                                 : question > ACCOUNT || is_plain_word(text);
}

static void ask(struct answers *answers, size_t question)
{
    char line[sizeof answers->texts[0]];
    const char *text = NULL;
    do {
        fprintf(stderr, "%s [%s]: ", questions[question], answers->texts[question]);
        text = fgets(line, sizeof line, stdin) ? text_trim(line) : "";
    } while (*text && !is_acceptable(question, text));
    if (*text) {
        set(answers, question, text);
    }
}

// A JSON string is also one of YAML.
static void write_answer(FILE *file, const char *key, const char *text, const char *comment)
{
    json_t *quoted = json_text(text);
    fprintf(file, "# %s\n%s: ", comment, key);
    if (is_identifier(text)) {
        fputs(text, file);
    } else {
        json_write(file, quoted, JSON_ONE_LINE);
    }
    fputc('\n', file);
    json_decref(quoted);
}

static void write_system(FILE *file, const struct answers *answers)
{
    write_answer(file, "scheduler", answers->texts[SCHEDULER], "local or slurm");
    write_answer(file, "partition", answers->texts[PARTITION], "Empty for the default partition");
    write_answer(file, "account", answers->texts[ACCOUNT], "Empty for your default account");
    write_answer(file, "launcher", answers->texts[LAUNCHER], "What {launcher} means in a command");
    write_answer(file, "modules", answers->texts[MODULES], "Loaded in each job");
    fputs("# More #SBATCH lines, such as [--qos=short]\nsbatch: []\n", file);
}

static void write_experiment(FILE *file, const struct answers *answers)
{
    write_answer(file, "name", answers->texts[NAME], "Its runs are stored under this name");
    write_answer(file, "command", answers->texts[COMMAND], "No shell reads this");
    fputs("parameters:\n"
          "  ranks: [1, 2]\n"
          "  size: {from: 100000, to: 1600000, factor: 2}\n"
          "repeat: 3\n"
          "resources:\n"
          "  tasks: \"{ranks}\"\n"
          "  time: 10min\n"
          "system: " SYSTEM_FILE "\n",
          file);
}

static wattif_status create(const char *path, void (*write)(FILE *, const struct answers *),
                            const struct answers *answers, wattif_error *err)
{
    FILE *file = fopen(path, "wxe");
    if (!file && errno == EEXIST) {
        say("%s is there already, and stays as it is", path);
        return WATTIF_OK;
    }
    if (file) {
        write(file, answers);
    }
    if (!file || fclose(file) != 0) {
        return error_set(err, WATTIF_ESYSTEM, "cannot write %s: %s", path, strerror(errno));
    }
    printf("Wrote %s\n", path);
    return WATTIF_OK;
}

wattif_status sweep_init(bool asks, wattif_error *err)
{
    bool has_system = access(SYSTEM_FILE, F_OK) == 0;
    bool has_experiment = access(EXPERIMENT_FILE, F_OK) == 0;
    if (has_system && has_experiment) {
        return error_set(err, WATTIF_EINPUT,
                         EXPERIMENT_FILE " and " SYSTEM_FILE " exist already; edit or remove them");
    }
    struct answers answers = {0};
    detect(&answers);
    for (size_t question = 0; question < QUESTIONS; question++) {
        const struct scheduler *scheduler = scheduler_find(answers.texts[SCHEDULER]);
        if (question == LAUNCHER) {
            set(&answers, LAUNCHER, scheduler->launcher);
        }
        bool is_moot = (question < NAME ? has_system : has_experiment) ||
                       (scheduler->is_serial && (question == PARTITION || question == ACCOUNT));
        if (asks && !is_moot) {
            ask(&answers, question);
        }
    }
    wattif_status status = create(SYSTEM_FILE, write_system, &answers, err);
    if (status == WATTIF_OK &&
        (status = create(EXPERIMENT_FILE, write_experiment, &answers, err)) == WATTIF_OK) {
        puts("Next: wattif sweep " EXPERIMENT_FILE " --dry-run");
    }
    return status;
}
