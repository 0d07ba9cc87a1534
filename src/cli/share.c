// SPDX-License-Identifier: BSD-3-Clause
// wattif share: finds the subcommand and runs it.
#include "cli/commands.h"
#include "cli/subcommands.h"

// Each is named in full, as "share run", so that its help and its messages are right.
static const struct command *const subcommands[] = {
    &share_run_command,
    &share_status_command,
    &share_simulate_command,
    NULL,
};

static void list_subcommands(void)
{
    subcommands_list(subcommands);
}

static int run(const struct arguments *arguments)
{
    return subcommands_run("share", subcommands, arguments);
}

const struct command share_command = {
    .name = "share",
    .summary = "Share cores and workers between competing parallel codes",
    .usage = "SUBCOMMAND [OPTION...]",
    .example = "wattif share run -- ./solver",
    .has_subcommands = true,
    .run = run,
    .more_help = list_subcommands,
};
