// SPDX-License-Identifier: BSD-3-Clause
// The commands of the wattif executable, one file each.
#ifndef WATTIF_CLI_COMMANDS_H
#define WATTIF_CLI_COMMANDS_H

#include "cli/command.h"

extern const struct command run_command;
extern const struct command trace_command;
extern const struct command replay_command;
extern const struct command bench_command;
extern const struct command calibrate_command;
extern const struct command sweep_command;
extern const struct command status_command;
extern const struct command cancel_command;
extern const struct command noise_command;
extern const struct command noise_make_command;
extern const struct command noise_sample_command;
extern const struct command noise_rank_command;
extern const struct command noise_study_command;
extern const struct command tune_command;
extern const struct command share_command;
extern const struct command share_run_command;
extern const struct command share_simulate_command;
extern const struct command share_status_command;
extern const struct command list_command;
extern const struct command show_command;
extern const struct command compare_command;
extern const struct command history_command;
extern const struct command report_command;
extern const struct command export_command;
extern const struct command import_command;
extern const struct command remove_command;
extern const struct command restore_command;
extern const struct command doctor_command;

enum { MOST_IN_GROUP = 7 };

struct command_group {
    const char *heading;
    const struct command *commands[MOST_IN_GROUP + 1];
};

extern const struct command_group command_groups[]; // ends with a NULL heading

// Counts through all groups; NULL after the last.
const struct command *command_at(size_t index);

#endif
