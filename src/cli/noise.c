// SPDX-License-Identifier: BSD-3-Clause
// wattif noise: finds the subcommand and runs it.
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "cli/commands.h"

// Each is named in full, as "noise rank", so that its help and its messages are right.
static const struct command *const subcommands[] = {
    &noise_make_command, &noise_study_command, &noise_rank_command, &noise_sample_command, NULL,
};

static const char *short_name(const struct command *command)
{
    return command->name + strlen("noise ");
}

static void list_subcommands(void)
{
    puts("\nSubcommands:");
    for (const struct command *const *command = subcommands; *command; command++) {
        printf("  %-8s %s\n", short_name(*command), (*command)->summary);
    }
}

static int run(const struct arguments *arguments)
{
    if (arguments->word_count == 0) {
        say("noise takes a subcommand; see 'wattif noise --help'");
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
        say("noise has no subcommand '%s'; did you mean '%s'?", name, suggestion.best);
    } else {
        say("noise has no subcommand '%s'; see 'wattif noise --help'", name);
    }
    return EXIT_USAGE;
}

const struct command noise_command = {
    .name = "noise",
    .summary = "Make noise, and tell which measurements survive it",
    .usage = "SUBCOMMAND [OPTION...]",
    .example = "wattif noise rank experiment/",
    .has_subcommands = true,
    .run = run,
    .more_help = list_subcommands,
};
