// SPDX-License-Identifier: BSD-3-Clause
// The list of commands, by the question that they answer.
#include "cli/commands.h"

const struct command_group command_groups[] = {
    {"What did it cost?",
     {&run_command, &bench_command, &sweep_command, &status_command, &cancel_command,
      &history_command, &doctor_command}},
    {"Which of those numbers can I trust?", {&noise_command, &compare_command}},
    {"What if the network, placement, noise or clock were different?",
     {&replay_command, &trace_command, &calibrate_command}},
    {"How do I make it cheaper?", {&tune_command, &share_command, &restore_command}},
    {"Every answer is a run in one store",
     {&list_command, &show_command, &report_command, &export_command, &import_command,
      &remove_command}},
    {0},
};

const struct command *command_at(size_t index)
{
    for (const struct command_group *group = command_groups; group->heading; group++) {
        for (const struct command *const *command = group->commands; *command; command++) {
            if (index-- == 0) {
                return *command;
            }
        }
    }
    return NULL;
}
