// SPDX-License-Identifier: BSD-3-Clause
// Finds a subcommand and runs it.
#include "cli/subcommands.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

static const char *short_name(const struct command *command)
{
    return command->name + strcspn(command->name, " ") + 1;
}

void subcommands_list(const struct command *const *subcommands)
{
    puts("\nSubcommands:");
    for (const struct command *const *command = subcommands; *command; command++) {
        printf("  %-8s %s\n", short_name(*command), (*command)->summary);
    }
}

int subcommands_run(const char *parent, const struct command *const *subcommands,
                    const struct arguments *arguments)
{
    if (arguments->word_count == 0) {
        say("%s takes a subcommand; see 'wattif %s --help'", parent, parent);
        return EXIT_USAGE;
    }
    const char *name = arguments->words[0];
    struct suggestion suggestion = {.word = name};
    for (const struct command *const *command = subcommands; *command; command++) {
        if (strcmp(name, short_name(*command)) == 0) {
            return command_execute(*command, (int)arguments->word_count, arguments->words);
        }
        suggestion_offer(&suggestion, short_name(*command));
    }
    if (suggestion.best) {
        say("%s has no subcommand '%s'; did you mean '%s'?", parent, name, suggestion.best);
    } else {
        say("%s has no subcommand '%s'; see 'wattif %s --help'", parent, name, parent);
    }
    return EXIT_USAGE;
}
