// SPDX-License-Identifier: BSD-3-Clause
// What a command is, and the services that all commands share.
#ifndef WATTIF_CLI_COMMAND_H
#define WATTIF_CLI_COMMAND_H

#include <stdbool.h>
#include <stddef.h>

#include "base/notes.h"
#include "base/settings.h"

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

struct flag {
    const char *name; // without the dashes
    // Its name in --help; NULL if the flag takes none. Completions read it too: between the bars,
    // a word in small letters stands for itself, and FILE, DIR or a glossary's word for those.
    const char *argument;
    const char *help; // NULL for a flag that only wattif itself passes
};

#define JSON_FLAG \
    { \
        "json", NULL, "Print the result as JSON" \
    }

struct definition {
    struct label name;  // empty after the last
    struct label aside; // may be empty
    const char *meaning;
};

// The values that a word of a usage, such as PRESET, may take.
struct glossary {
    const char *word;
    const char *heading;      // NULL if the list is too long for --help
    const char *introduction; // may be NULL
    struct definition (*term)(size_t index);
    const struct settings *options; // may be NULL
};

enum { MOST_GLOSSARIES = 5 };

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
    const char *usage; // what follows the name, a line for each form
    const char *example;
    const char *more_examples; // one on each line; may be NULL
    // Paragraphs between blank lines; an indented one is shown as it is. May be NULL.
    const char *details;
    const struct glossary *glossaries[MOST_GLOSSARIES + 1];
    const struct flag *flags;
    size_t flag_count;
    // The first word starts another program's command line, and bad usage exits with 125.
    bool wraps_program;
    bool takes_no_words;
    // Instead of `run`. They end with NULL, and each is named in full, as "noise rank".
    const struct command *const *subcommands;
    int (*run)(const struct arguments *arguments);
};

// Parses argv, whose first word is the command's name, and runs it or prints its help.
int command_execute(const struct command *command, int argc, char **argv);

// "rank" of "noise rank".
const char *command_last_word(const struct command *command);

// The value last given for a flag, "" for one that takes none, or NULL.
const char *arguments_value(const struct arguments *arguments, size_t flag);

// These print to stderr, after "wattif: ", and made printable: a message may quote a stored name
// or a file. Only a line break before an indented line is kept.
void say(const char *format, ...) PRINTF_LIKE(1, 2);
void say_warnings(const struct notes *notes);

// Prints the error, if there is one, and returns the exit status that goes with it.
int conclude(wattif_status status, const wattif_error *err);

#endif
