// SPDX-License-Identifier: BSD-3-Clause
// wattif noise: its subcommands.
#include "cli/commands.h"

// Each is named in full, as "noise rank", so that its help and its messages are right.
static const struct command *const subcommands[] = {
    &noise_make_command, &noise_study_command, &noise_rank_command, &noise_sample_command, NULL,
};

const struct command noise_command = {
    .name = "noise",
    .summary = "Make noise, and tell which measurements survive it",
    .usage = "SUBCOMMAND [OPTION...]",
    .example = "wattif noise study -- ./solver",
    .subcommands = subcommands,
};
