// SPDX-License-Identifier: BSD-3-Clause
// What the command tables say, as pages in any markup: --help, man or Markdown.
#ifndef WATTIF_CLI_PAGE_H
#define WATTIF_CLI_PAGE_H

#include <stdio.h>

#include "cli/command.h"

#define OVERVIEW_SUMMARY \
    "Measure a parallel program, predict it on another machine, and make it cheaper"

enum { PAGE_NAME_WIDTH = 24 }; // a longer name has its meaning on the next line

struct page;

struct markup {
    void (*heading)(struct page *page, const char *text);
    void (*paragraph)(struct page *page, const char *text);
    void (*verbatim)(struct page *page, const char *line);
    // `width` is the room for the names of its list.
    void (*term)(struct page *page, const char *name, const char *meaning, int width);
};

enum block { BLOCK_NONE, BLOCK_HEADING, BLOCK_PARAGRAPH, BLOCK_VERBATIM, BLOCK_TERMS };

struct page {
    const struct markup *markup;
    FILE *out;
    enum block last; // what was written last, by which a markup opens and closes its blocks
    bool is_out_of_memory;
};

void page_heading(struct page *page, const char *text);
// Paragraphs between blank lines, of which an indented one is kept as it is. Accepts NULL.
void page_text(struct page *page, const char *text);
// Each line of the text, after the prefix. Accepts NULL.
void page_lines(struct page *page, const char *prefix, const char *text);
void page_term(struct page *page, const struct definition *term, int width);

void page_usage(struct page *page, const struct command *command);
// All that follows the usage and the summary.
void page_command(struct page *page, const struct command *command);

// The same two for wattif itself.
void page_overview_usage(struct page *page);
void page_overview(struct page *page);

#endif
