// SPDX-License-Identifier: BSD-3-Clause
// What can be told of a command from its words.
#ifndef WATTIF_CAMPAIGN_COMMAND_LINE_H
#define WATTIF_CAMPAIGN_COMMAND_LINE_H

#include "base/files.h"
#include "base/notes.h"
#include "base/process.h"

// As a launcher would find it: on the PATH, or else in the working folder.
struct path command_locate(const char *word);

// Whether the word, or one of the words, is mpirun, srun or the like.
bool command_is_launcher(const char *word);
bool command_has_launcher(char *const *command);
bool command_has_srun(char *const *command);

// The program's name without its folder; after a launcher, the next word that names a program.
const char *command_program_name(char *const *command);

// For when there is no trace and no probe has said why: adds the likeliest reason.
void command_explain_silence(char *const *command, struct process_end end, struct notes *reasons);

#endif
