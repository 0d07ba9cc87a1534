// SPDX-License-Identifier: BSD-3-Clause
#include "cli/commands.h"
const struct command remove_command = {.name = "remove", .summary = ""};
