// SPDX-License-Identifier: BSD-3-Clause
// What the commands that have subcommands share.
#ifndef WATTIF_CLI_SUBCOMMANDS_H
#define WATTIF_CLI_SUBCOMMANDS_H

#include "cli/command.h"

// `subcommands` ends with NULL, and each is named in full, as "noise rank".
void subcommands_list(const struct command *const *subcommands);
int subcommands_run(const char *parent, const struct command *const *subcommands,
                    const struct arguments *arguments);

#endif
