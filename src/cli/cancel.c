// SPDX-License-Identifier: BSD-3-Clause
#include "cli/commands.h"
const struct command cancel_command = {.name = "cancel", .summary = ""};
