// SPDX-License-Identifier: BSD-3-Clause
#include "cli/commands.h"
const struct command compare_command = {.name = "compare", .summary = ""};
