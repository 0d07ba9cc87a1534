// SPDX-License-Identifier: BSD-3-Clause
// Parsing a command's flags, printing its help, and reporting how it ended.
#include "cli/command.h"

#include <assert.h>
#include <getopt.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "campaign/launch.h"
#include "cli/help.h"
#include "cli/output.h"

enum { MOST_FLAGS = 32, FIRST_FLAG = 256 };

void say(const char *format, ...)
{
    char line[4096];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    char *end = line;
    for (char *part = line, *next; part; part = next) {
        next = strstr(part, "\n  ");
        if (next) {
            *next++ = '\0';
        }
        size_t bytes = strlen(make_printable(part));
        memmove(end, part, bytes);
        end += bytes;
        *end++ = '\n';
    }
    // One write, so that the lines of several ranks do not mix.
    fprintf(stderr, "wattif: %.*s", (int)(end - line), line);
}

void say_warnings(const struct notes *notes)
{
    for (size_t i = 0; i < notes->lines.count; i++) {
        say("warning: %s", notes->lines.items[i]);
    }
}

int conclude(wattif_status status, const wattif_error *err)
{
    if (status == WATTIF_OK) {
        return EXIT_DONE;
    }
    say("%s", err->text);
    return status == WATTIF_EINPUT || status == WATTIF_ESTUCK ? EXIT_USAGE : EXIT_FAILED;
}

const char *arguments_value(const struct arguments *arguments, size_t flag)
{
    for (size_t i = arguments->flags.count; i-- > 0;) {
        if (arguments->flags.items[i].index == flag) {
            return arguments->flags.items[i].value;
        }
    }
    return NULL;
}

const char *command_last_word(const struct command *command)
{
    const char *space = strrchr(command->name, ' ');
    return space ? space + 1 : command->name;
}

static wattif_status unknown_flag(const struct command *command, const char *word,
                                  wattif_error *err)
{
    struct label name = label_format("%.*s", (int)strcspn(word, "="), word);
    struct suggestion suggestion = {.word = name.text + strspn(name.text, "-")};
    for (size_t i = 0; i < command->flag_count; i++) {
        if (command->flags[i].help) {
            suggestion_offer(&suggestion, command->flags[i].name);
        }
    }
    if (suggestion.best) {
        return error_set(err, WATTIF_EINPUT, "%s has no option %s; did you mean --%s?",
                         command->name, word, suggestion.best);
    }
    return error_set(err, WATTIF_EINPUT, "%s has no option %s; see 'wattif %s --help'",
                     command->name, word, command->name);
}

static wattif_status parse(const struct command *command, int argc, char **argv,
                           struct arguments *arguments, bool *wants_help, wattif_error *err)
{
    assert(command->flag_count <= MOST_FLAGS);
    struct option options[MOST_FLAGS + 2] = {{"help", no_argument, NULL, 'h'}};
    for (size_t i = 0; i < command->flag_count; i++) {
        int kind = command->flags[i].argument ? required_argument : no_argument;
        options[i + 1] = (struct option){command->flags[i].name, kind, NULL, FIRST_FLAG + (int)i};
    }
    optind = 0;
    const char *letters = command->wraps_program || command->subcommands ? "+:h" : ":h";
    for (int found; (found = getopt_long(argc, argv, letters, options, NULL)) != -1;) {
        if (found == 'h') {
            *wants_help = true;
        } else if (found == ':') {
            return error_set(err, WATTIF_EINPUT, "%s needs a value; see 'wattif %s --help'",
                             argv[optind - 1], command->name);
        } else if (optarg && optarg == argv[optind - 1] && strcmp(optarg, "--") == 0) {
            return error_set(err, WATTIF_EINPUT,
                             "%s needs a value before --; see 'wattif %s --help'", argv[optind - 2],
                             command->name);
        } else if (found == '?' && optopt >= FIRST_FLAG) {
            return error_set(err, WATTIF_EINPUT, "--%s takes no value; give it alone",
                             command->flags[optopt - FIRST_FLAG].name);
        } else if (found == '?') {
            struct label letter = label_format("-%c", optopt);
            return unknown_flag(command, optopt > 0 ? letter.text : argv[optind - 1], err);
        } else {
            struct given_flag given = {(size_t)(found - FIRST_FLAG), optarg ? optarg : ""};
            if (!ARRAY_PUSH(arguments->flags, given)) {
                return error_no_memory(err);
            }
        }
    }
    if (command->takes_no_words && optind < argc && !*wants_help) {
        return error_set(err, WATTIF_EINPUT,
                         "%s takes only options, not '%s'; see 'wattif %s --help'", command->name,
                         argv[optind], command->name);
    }
    arguments->all = argv;
    arguments->words = argv + optind;
    arguments->word_count = (size_t)(argc - optind);
    return WATTIF_OK;
}

static int run_subcommand(const struct command *parent, const struct arguments *arguments)
{
    struct suggestion suggestion = {.word = arguments->words[0]};
    struct label names = {0};
    for (const struct command *const *each = parent->subcommands; *each; each++) {
        const char *name = command_last_word(*each);
        label_append(&names, "%s%s", !*names.text ? "" : each[1] ? ", " : " or ", name);
        if (suggestion.word && strcmp(suggestion.word, name) == 0) {
            return command_execute(*each, (int)arguments->word_count, arguments->words);
        }
        if (suggestion.word) {
            suggestion_offer(&suggestion, name);
        }
    }
    if (!suggestion.word) {
        say("%s needs a subcommand: %s; see 'wattif %s --help'", parent->name, names.text,
            parent->name);
    } else if (suggestion.best) {
        say("%s has no subcommand '%s'; did you mean '%s'?", parent->name, suggestion.word,
            suggestion.best);
    } else {
        say("%s has no subcommand '%s'; use %s", parent->name, suggestion.word, names.text);
    }
    return EXIT_USAGE;
}

// A document that lacked a member in silence could be a plan with half a command.
static void *allocate_or_end(size_t bytes)
{
    void *memory = malloc(bytes);
    if (!memory) {
        say("out of memory");
        _exit(EXIT_FAILED);
    }
    return memory;
}

int command_execute(const struct command *command, int argc, char **argv)
{
    struct arguments arguments = {0};
    bool wants_help = false;
    wattif_error err;
    // One that wraps a program must live to pass its status on.
    json_set_alloc_funcs(command->wraps_program ? malloc : allocate_or_end, free);
    int exit_status = conclude(parse(command, argc, argv, &arguments, &wants_help, &err), &err);
    if (exit_status != EXIT_DONE) {
        exit_status = command->wraps_program ? EXIT_OWN_FAILURE : exit_status;
    } else if (wants_help) {
        help_print(command);
    } else if (command->subcommands) {
        exit_status = run_subcommand(command, &arguments);
    } else {
        exit_status = command->run(&arguments);
    }
    free(arguments.flags.items);
    return exit_status;
}
