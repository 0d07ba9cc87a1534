// SPDX-License-Identifier: BSD-3-Clause
// The texts of --help.
#ifndef WATTIF_CLI_HELP_H
#define WATTIF_CLI_HELP_H

#include <stdio.h>

#include "cli/page.h"

// A page of plain text, whose usage comes next.
struct page help_begin(FILE *out);

void help_print(const struct command *command);
void help_print_overview(FILE *out);

// Each key with its default and its choices, and its meaning on the next line.
void help_print_settings(const struct settings *table);

#endif
