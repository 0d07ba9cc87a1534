// SPDX-License-Identifier: BSD-3-Clause
#include "cli/commands.h"
const struct command doctor_command = {.name = "doctor", .summary = ""};
