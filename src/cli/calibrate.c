// SPDX-License-Identifier: BSD-3-Clause
#include "cli/commands.h"
const struct command calibrate_command = {.name = "calibrate", .summary = ""};
