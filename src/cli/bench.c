// SPDX-License-Identifier: BSD-3-Clause
#include "cli/commands.h"
const struct command bench_command = {.name = "bench", .summary = ""};
