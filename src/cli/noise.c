// SPDX-License-Identifier: BSD-3-Clause
// wattif noise: finds the subcommand and runs it.
#include "cli/commands.h"
#include "cli/subcommands.h"

// Each is named in full, as "noise rank", so that its help and its messages are right.
static const struct command *const subcommands[] = {
    &noise_make_command, &noise_study_command, &noise_rank_command, &noise_sample_command, NULL,
};

static void list_subcommands(void)
{
    subcommands_list(subcommands);
}

static int run(const struct arguments *arguments)
{
    return subcommands_run("noise", subcommands, arguments);
}

const struct command noise_command = {
    .name = "noise",
    .summary = "Make noise, and tell which measurements survive it",
    .usage = "SUBCOMMAND [OPTION...]",
    .example = "wattif noise rank experiment/",
    .has_subcommands = true,
    .run = run,
    .more_help = list_subcommands,
};
