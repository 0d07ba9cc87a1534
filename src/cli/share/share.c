// SPDX-License-Identifier: BSD-3-Clause
// wattif share: its subcommands.
#include "cli/commands.h"

// Each is named in full, as "share run", so that its help and its messages are right.
static const struct command *const subcommands[] = {
    &share_run_command,
    &share_status_command,
    &share_simulate_command,
    NULL,
};

const struct command share_command = {
    .name = "share",
    .summary = "Share cores and workers between competing parallel codes",
    .usage = "SUBCOMMAND [OPTION...]",
    .example = "wattif share run -- ./solver",
    .subcommands = subcommands,
};
