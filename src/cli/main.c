// SPDX-License-Identifier: BSD-3-Clause
// The wattif executable: finds the command and runs it.
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <wattif/version.h>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/help.h"

static void print_version(void)
{
    puts("wattif " WATTIF_VERSION);
    printf("Built with: %s\n", *FEATURES_BUILT_IN ? FEATURES_BUILT_IN : "nothing optional");
    if (*FEATURES_LEFT_OUT) {
        puts("Built without: " FEATURES_LEFT_OUT);
    }
}

// Says so if there is none.
static const struct command *find(const char *name)
{
    struct suggestion suggestion = {.word = name};
    for (size_t i = 0; command_at(i); i++) {
        if (strcmp(name, command_at(i)->name) == 0) {
            return command_at(i);
        }
        suggestion_offer(&suggestion, command_at(i)->name);
    }
    if (strcmp(name, "machine") == 0 || strcmp(name, "experiment") == 0) {
        say("there is no command '%s'; for such files, see 'man wattif-%s'", name, name);
    } else if (suggestion.best) {
        say("there is no command '%s'; did you mean '%s'?", name, suggestion.best);
    } else {
        say("there is no command '%s'; see 'wattif --help'", name);
    }
    return NULL;
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static int dispatch(int argc, char **argv)
{
    const char *name = argv[0];
    if (asks_for_help(name) && (argc == 1 || asks_for_help(argv[1]))) {
        help_print_overview(stdout);
        return EXIT_DONE;
    }
    if (asks_for_help(name)) {
        char flag[] = "--help";
        char *words[] = {argv[1], argc > 2 ? argv[2] : flag, flag, NULL};
        const struct command *command = find(argv[1]);
        if (command && !command->subcommands) {
            help_print(command);
            return EXIT_DONE;
        }
        return command ? command_execute(command, 3, words) : EXIT_USAGE;
    }
    if (strcmp(name, "--version") == 0) {
        print_version();
        return EXIT_DONE;
    }
    const struct command *command = find(name);
    return command ? command_execute(command, argc, argv) : EXIT_USAGE;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        help_print_overview(stderr);
        return EXIT_USAGE;
    }
    int exit_status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        say("cannot write the results: %s", strerror(errno));
        return EXIT_FAILED;
    }
    return exit_status;
}
