// SPDX-License-Identifier: BSD-3-Clause
// The lists that wattif replay prints for --help and --settings.
#ifndef WATTIF_CLI_REPLAY_HELP_H
#define WATTIF_CLI_REPLAY_HELP_H

// Presets, patterns and placements.
void replay_help_print(void);
void replay_help_print_settings(void);

#endif
