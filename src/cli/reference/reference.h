// SPDX-License-Identifier: BSD-3-Clause
// The parts of the program that writes man pages, completions and docs/reference.md.
#ifndef WATTIF_CLI_REFERENCE_REFERENCE_H
#define WATTIF_CLI_REFERENCE_REFERENCE_H

#include "cli/page.h"

// One man page, and one section of the reference.
struct topic {
    struct label title; // "wattif noise rank"
    int section;
    const char *summary;
    const struct command *command;    // NULL for the others
    void (*usage)(struct page *page); // these two are for the others; `usage` may be NULL
    void (*body)(struct page *page);
    const char *see_also;
};

// Its title is empty after the last.
struct topic topic_at(size_t index);
struct label topic_file_name(const struct topic *topic); // "wattif-noise-rank"
bool topic_has_usage(const struct topic *topic);
void topic_usage(const struct topic *topic, struct page *page);
void topic_body(const struct topic *topic, struct page *page);

// Counts through the commands, each followed by its subcommands; NULL after the last.
const struct command *any_command_at(size_t index);

void machine_file_page(struct page *page);
void experiment_file_page(struct page *page);

// False if memory ran out.
bool roff_write(const struct topic *topic, FILE *out);
bool markdown_write(FILE *out);

// What a shell may offer in one place.
struct choices {
    char words[4096]; // each after a space; one that a value follows ends in '='
    bool has_files;
    bool has_folders;
};

struct choices choices_of_flag(const struct command *command, const struct flag *flag);
// Of the words that are no flags: its subcommands, or what its usage names. NULL is wattif itself.
struct choices choices_of_words(const struct command *command);
// Whether another program's command line may follow "--".
bool command_takes_program(const struct command *command);

// The function that completion.sh asks.
void bash_write_choices(FILE *out);
void zsh_write(FILE *out);

#endif
