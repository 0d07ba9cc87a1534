// SPDX-License-Identifier: BSD-3-Clause
#include "cli/commands.h"
const struct command import_command = {.name = "import", .summary = ""};
