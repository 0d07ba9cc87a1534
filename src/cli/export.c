// SPDX-License-Identifier: BSD-3-Clause
#include "cli/commands.h"
const struct command export_command = {.name = "export", .summary = ""};
