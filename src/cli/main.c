// SPDX-License-Identifier: BSD-3-Clause
// The wattif executable: finds the command and runs it.
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include <wattif/version.h>

#include "base/text.h"
#include "cli/commands.h"

static const struct command *const commands[] = {
    &run_command,       &trace_command,
    &replay_command,    &bench_command,
    &calibrate_command, &sweep_command,
    &status_command,    &cancel_command,
    &noise_command,     &tune_command,
    &share_command,     &list_command,
    &show_command,      &compare_command,
    &history_command,   &report_command,
    &export_command,    &import_command,
    &remove_command,    &restore_command,
    &doctor_command,    NULL,
};

static void print_usage(FILE *to)
{
    fputs("Usage: wattif COMMAND [OPTION...]\n\n"
          "Measures a parallel program, and predicts its time on another network.\n\nCommands:\n",
          to);
    for (const struct command *const *command = commands; *command; command++) {
        fprintf(to, "  %-10s %s\n", (*command)->name, (*command)->summary);
    }
    fputs("\nExample:\n"
          "  wattif run -- ./solver\n"
          "  wattif run --trace melt -- mpirun -np 2 lmp -in in.melt\n"
          "  wattif replay melt --machine fattree --set link.bandwidth=100Mbit/s\n\n"
          "'wattif COMMAND --help' describes a command; 'wattif --version' gives the version.\n",
          to);
}

static void print_version(void)
{
    puts("wattif " WATTIF_VERSION);
    printf("Built with: %s\n", *FEATURES_BUILT_IN ? FEATURES_BUILT_IN : "nothing optional");
    if (*FEATURES_LEFT_OUT) {
        puts("Built without: " FEATURES_LEFT_OUT);
    }
}

static int dispatch(int argc, char **argv)
{
    const char *name = argv[0];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_usage(stdout);
        return EXIT_DONE;
    }
    if (strcmp(name, "--version") == 0) {
        print_version();
        return EXIT_DONE;
    }
    struct suggestion suggestion = {.word = name};
    for (const struct command *const *command = commands; *command; command++) {
        if (strcmp(name, (*command)->name) == 0) {
            return command_execute(*command, argc, argv);
        }
        suggestion_offer(&suggestion, (*command)->name);
    }
    if (suggestion.best) {
        say("there is no command '%s'; did you mean '%s'?", name, suggestion.best);
    } else {
        say("there is no command '%s'; see 'wattif --help'", name);
    }
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    int exit_status = dispatch(argc - 1, argv + 1);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        say("cannot write the results: %s", strerror(errno));
        return EXIT_FAILED;
    }
    return exit_status;
}
