// SPDX-License-Identifier: BSD-3-Clause
#include "cli/commands.h"
const struct command status_command = {.name = "status", .summary = ""};
