// SPDX-License-Identifier: BSD-3-Clause
// Reads from a usage, or from the name of a flag's argument, what a shell may offer there.
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"
#include "cli/reference/reference.h"

static void offer(struct choices *choices, const char *word, const char *suffix)
{
    size_t used = strlen(choices->words);
    size_t room = sizeof choices->words - used;
    if ((size_t)snprintf(choices->words + used, room, " %s%s", word, suffix) >= room) {
        say("too many words to complete after '%s'; enlarge struct choices", word);
        exit(EXIT_FAILED);
    }
}

// One alternative, such as FILE, packet or KNOB=VALUE.
static void read_alternative(const struct command *command, const char *text,
                             struct choices *choices)
{
    text += strspn(text, "[");
    size_t length = strcspn(text, "|=[]. \n");
    struct label word = label_format("%.*s", (int)length, text);
    if (islower((unsigned char)*text)) {
        offer(choices, word.text, "");
    } else if (strcmp(word.text, "RUN") == 0 && !strstr(choices->words, " last")) {
        offer(choices, "last", "");
    }
    choices->has_files |= text_has_word("FILE PATH EXPERIMENT WORKLOAD", word.text);
    choices->has_folders |= strcmp(word.text, "DIR") == 0;
    for (const struct glossary *const *each = command->glossaries; *each; each++) {
        const struct glossary *glossary = *each;
        bool is_meant = strcmp(word.text, glossary->word) == 0;
        for (size_t i = 0; is_meant && *glossary->term(i).name.text; i++) {
            offer(choices, glossary->term(i).name.text, text[length] == '=' ? "=" : "");
        }
    }
}

// Reads up to the next space.
static void read_alternatives(const struct command *command, const char *text,
                              struct choices *choices)
{
    do {
        read_alternative(command, text, choices);
        text += strcspn(text, "| \n");
    } while (*text++ == '|');
}

struct choices choices_of_flag(const struct command *command, const struct flag *flag)
{
    struct choices choices = {0};
    read_alternatives(command, flag->argument, &choices);
    return choices;
}

struct choices choices_of_words(const struct command *command)
{
    struct choices choices = {0};
    if (!command) {
        for (size_t i = 0; command_at(i); i++) {
            offer(&choices, command_at(i)->name, "");
        }
        return choices;
    }
    for (size_t i = 0; command->subcommands && command->subcommands[i]; i++) {
        offer(&choices, command_last_word(command->subcommands[i]), "");
    }
    bool follows_flag = false;
    for (const char *word = command->usage; *word; word += strspn(word, " \n")) {
        if (!follows_flag) {
            read_alternatives(command, word, &choices);
        }
        follows_flag = text_starts_with(word, "--");
        word += strcspn(word, " \n");
    }
    return choices;
}

bool command_takes_program(const struct command *command)
{
    return strstr(command->usage, " -- ") != NULL;
}
