// SPDX-License-Identifier: BSD-3-Clause
#include "cli/commands.h"
const struct command show_command = {.name = "show", .summary = ""};
