// SPDX-License-Identifier: BSD-3-Clause
#include "cli/commands.h"
const struct command list_command = {.name = "list", .summary = ""};
