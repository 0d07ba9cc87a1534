// SPDX-License-Identifier: BSD-3-Clause
#include "cli/commands.h"
const struct command history_command = {.name = "history", .summary = ""};
