// SPDX-License-Identifier: BSD-3-Clause
// Lays out the page of a command, and of wattif itself.
#include "cli/page.h"

#include <stdlib.h>
#include <string.h>

#include "cli/commands.h"

enum { COMMAND_WIDTH = 14 };

void page_heading(struct page *page, const char *text)
{
    page->markup->heading(page, text);
    page->last = BLOCK_HEADING;
}

// These take the text, which is NULL if memory ran out.
static void put_paragraph(struct page *page, char *text)
{
    page->is_out_of_memory |= !text;
    page->markup->paragraph(page, text ? text : "");
    page->last = BLOCK_PARAGRAPH;
    free(text);
}

static void put_line(struct page *page, char *line)
{
    page->is_out_of_memory |= !line;
    page->markup->verbatim(page, line ? line : "");
    page->last = BLOCK_VERBATIM;
    free(line);
}

void page_text(struct page *page, const char *text)
{
    while (text && *text) {
        int length = (int)strcspn(text, "\n");
        if (text_starts_with(text, "  ")) {
            put_line(page, text_format("%.*s", length - 2, text + 2));
        } else {
            put_paragraph(page, text_format("%.*s", length, text));
        }
        text += length;
        text += strspn(text, "\n");
    }
}

void page_lines(struct page *page, const char *prefix, const char *text)
{
    while (text && *text) {
        int length = (int)strcspn(text, "\n");
        put_line(page, text_format("%s%.*s", prefix, length, text));
        text += length + (text[length] == '\n');
    }
}

void page_term(struct page *page, const struct definition *term, int width)
{
    char *meaning = *term->aside.text ? text_format("%s (%s)", term->meaning, term->aside.text)
                                      : text_format("%s", term->meaning);
    page->is_out_of_memory |= !meaning;
    page->markup->term(page, term->name.text, meaning ? meaning : "", width);
    page->last = BLOCK_TERMS;
    free(meaning);
}

// Each as KEY=DEFAULT.
static void list_settings(struct page *page, const struct settings *table)
{
    for (size_t i = 0; i < table->count; i++) {
        const struct setting *row = &table->rows[i];
        struct definition term = {label_format("%s=%s", row->key, row->initial),
                                  .meaning = row->help};
        page_term(page, &term, PAGE_NAME_WIDTH);
    }
}

static void list_commands(struct page *page, const struct command *const *commands)
{
    for (; *commands; commands++) {
        const struct command *command = *commands;
        if (command->subcommands) {
            list_commands(page, command->subcommands);
        } else {
            struct definition term = {label_format("%s", command->name),
                                      .meaning = command->summary};
            page_term(page, &term, COMMAND_WIDTH);
        }
    }
}

static void list_flags(struct page *page, const struct command *command)
{
    page_heading(page, "Options");
    for (size_t i = 0; i < command->flag_count; i++) {
        const struct flag *flag = &command->flags[i];
        struct definition term = {label_format("--%s", flag->name), .meaning = flag->help};
        if (flag->argument) {
            label_append(&term.name, " %s", flag->argument);
        }
        if (flag->help) {
            page_term(page, &term, PAGE_NAME_WIDTH);
        }
    }
    page_term(page, &(struct definition){{"--help"}, .meaning = "Show the help"}, PAGE_NAME_WIDTH);
}

static void list_glossary(struct page *page, const struct glossary *glossary)
{
    page_heading(page, glossary->heading);
    page_text(page, glossary->introduction);
    size_t count = 0;
    int width = 0;
    for (; *glossary->term(count).name.text; count++) {
        width = MAX(width, (int)strlen(glossary->term(count).name.text));
    }
    for (size_t i = 0; i < count; i++) {
        struct definition term = glossary->term(i);
        page_term(page, &term, width);
    }
    if (glossary->options) {
        page_text(page, "Their options, with the defaults:");
        list_settings(page, glossary->options);
    }
}

void page_usage(struct page *page, const struct command *command)
{
    page_lines(page, label_format("wattif %s ", command->name).text, command->usage);
}

void page_command(struct page *page, const struct command *command)
{
    page_text(page, command->details);
    if (command->subcommands) {
        page_heading(page, "Subcommands");
        list_commands(page, command->subcommands);
    } else {
        list_flags(page, command);
    }
    for (const struct glossary *const *glossary = command->glossaries; *glossary; glossary++) {
        if ((*glossary)->heading) {
            list_glossary(page, *glossary);
        }
    }
    page_heading(page, command->more_examples ? "Examples" : "Example");
    page_lines(page, "", command->example);
    page_lines(page, "", command->more_examples);
}

void page_overview_usage(struct page *page)
{
    page_lines(page, "wattif ", "COMMAND [OPTION...]\nhelp [COMMAND]\n--version");
}

void page_overview(struct page *page)
{
    page_text(page, "wattif answers four questions about a program from its time, counters, energy "
                    "and MPI calls.");
    for (const struct command_group *group = command_groups; group->heading; group++) {
        page_heading(page, group->heading);
        list_commands(page, group->commands);
    }
    page_heading(page, "Examples");
    page_lines(page, "wattif ",
               "run -- ./solver\n"
               "run --trace melt -- mpirun -np 2 lmp -in in.melt\n"
               "replay melt --machine fattree --set link.bandwidth=100Mbit/s");
}
