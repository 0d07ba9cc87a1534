// SPDX-License-Identifier: BSD-3-Clause
// wattif noise study: runs a program quietly and beside noise, and ranks its counters.
#include <stdio.h>
#include <string.h>

#include "campaign/sweep/study.h"
#include "cli/campaign/sweep_setup.h"
#include "cli/commands.h"

enum { NAME, NOISE, EVENTS, REPEAT, SYSTEM, LAUNCH };

static const struct flag flags[] = {
    [NAME] = {"name", "NAME", "Store its runs under this name (default PROGRAM-noise)"},
    [NOISE] = {"noise", "PATTERN", "Compare the quiet runs with this noise; may be repeated"},
    [EVENTS] = {"events", "LIST|all", "Rank these events instead of the usual ones"},
    [REPEAT] = {"repeat", "N",
                "Runs with each pattern (default 10, or 5 for each of several sets)"},
    [SYSTEM] = {"system", "local|slurm|FILE", "Where to run (default the file's, or local)"},
    LAUNCH_FLAGS(LAUNCH),
};

static wattif_status read_plan(const struct arguments *arguments, struct plan *plan,
                               wattif_error *err)
{
    bool is_command = strcmp(arguments->words[-1], "--") == 0;
    if (is_command ? arguments->word_count == 0 : arguments->word_count != 1) {
        return error_set(err, WATTIF_EINPUT,
                         "noise study needs one experiment file, or a command after --");
    }
    int repeat = 0;
    wattif_status status = launch_repeat_read(arguments_value(arguments, REPEAT), &repeat, err);
    json_t *noise = json_array();
    for (size_t i = 0; i < arguments->flags.count; i++) {
        if (arguments->flags.items[i].index == NOISE) {
            json_array_append_new(noise, json_text(arguments->flags.items[i].value));
        }
    }
    struct study_request request = {
        .file = is_command ? NULL : arguments->words[0],
        .command = arguments->words,
        .name = arguments_value(arguments, NAME),
        .events = arguments_value(arguments, EVENTS),
        .noise = noise,
        .overrides = {.system = arguments_value(arguments, SYSTEM), .repeat = repeat}};
    if (status == WATTIF_OK && (status = study_plan(&request, plan, err)) != WATTIF_OK &&
        request.file && !experiment_has_suffix(request.file)) {
        error_append(err, "; if this is a program, put -- before it");
    }
    json_decref(noise);
    return status;
}

static int run(const struct arguments *arguments)
{
    return sweep_launch(arguments, LAUNCH, read_plan);
}

const struct command noise_study_command = {
    .name = "noise study",
    .summary = "Run a program quietly and beside noise, and rank its counters",
    .usage = "[OPTION...] EXPERIMENT.yaml\n"
             "[OPTION...] -- COMMAND...",
    .example = "taskset -c 0 wattif noise study -- ./solver",
    .details = "The default noise is '" STUDY_NOISE
               "', which competes for every CPU that the program may use; taskset keeps both to "
               "one core. A pattern such as M2S2 takes only the CPUs that the program leaves free. "
               "'wattif noise rank NAME' ranks the runs again, in other ways.",
    .flags = flags,
    .flag_count = COUNT_OF(flags),
    .run = run,
};
