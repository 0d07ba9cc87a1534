// SPDX-License-Identifier: BSD-3-Clause
// What a command is, and the services that all commands share.
#ifndef WATTIF_CLI_COMMAND_H
#define WATTIF_CLI_COMMAND_H

#include <stdbool.h>
#include <stddef.h>

#include "base/notes.h"

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

struct flag {
    const char *name;     // without the dashes
    const char *argument; // its name in --help; NULL if the flag takes none
    const char *help;
};

struct given_flag {
    size_t index; // in the command's table
    const char *value;
};

// The command line, sorted. Strings point into argv.
struct arguments {
    ARRAY(struct given_flag) flags;
    char **all;   // from the command's name on, ending with NULL
    char **words; // what is not a flag, ending with NULL
    size_t word_count;
};

struct command {
    const char *name;
    const char *summary;
    const char *usage; // what follows the name
    const char *example;
    const struct flag *flags;
    size_t flag_count;
    // The first word starts another program's command line, and bad usage exits with 125.
    bool wraps_program;
    bool has_subcommands; // the flags after the first word are that subcommand's
    int (*run)(const struct arguments *arguments);
    void (*more_help)(void); // may be NULL
};

// Parses argv, whose first word is the command's name, and runs it or prints its help.
int command_execute(const struct command *command, int argc, char **argv);

// The value last given for a flag, "" for one that takes none, or NULL.
const char *arguments_value(const struct arguments *arguments, size_t flag);

// These print to stderr, after "wattif: ".
void say(const char *format, ...) PRINTF_LIKE(1, 2);
void say_warnings(const struct notes *notes);

// Prints the error, if there is one, and returns the exit status that goes with it.
int conclude(wattif_status status, const wattif_error *err);

#endif
