// SPDX-License-Identifier: BSD-3-Clause
#include "cli/commands.h"
const struct command sweep_command = {.name = "sweep", .summary = ""};
