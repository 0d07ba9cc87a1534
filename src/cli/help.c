// SPDX-License-Identifier: BSD-3-Clause
// Pages as plain text, folded to the terminal's width.
#include "cli/help.h"

#include <string.h>
#include <sys/ioctl.h>

enum { LEAST_COLUMNS = 60, MOST_COLUMNS = 100, INDENT = 2, GAP = 2 };

static int columns_of(FILE *out)
{
    struct winsize window = {0};
    bool is_known = ioctl(fileno(out), TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
    return is_known ? MIN(MAX(window.ws_col, LEAST_COLUMNS), MOST_COLUMNS) : MOST_COLUMNS;
}

// The line so far is `indent` wide, and further ones start there too.
static void fold(FILE *out, const char *text, int indent)
{
    int room = columns_of(out) - indent;
    for (int used = 0; *text; text += strspn(text, " ")) {
        int length = (int)strcspn(text, " ");
        if (used > 0 && used + 1 + length > room) {
            fprintf(out, "\n%*s", indent, "");
            used = 0;
        }
        used += fprintf(out, "%s%.*s", used ? " " : "", length, text);
        text += length;
    }
    fputc('\n', out);
}

static void begin(struct page *page, enum block block)
{
    if (page->last > BLOCK_HEADING && (page->last != block || block == BLOCK_PARAGRAPH)) {
        fputc('\n', page->out);
    }
}

static void heading(struct page *page, const char *text)
{
    begin(page, BLOCK_HEADING);
    fprintf(page->out, "%s%s\n", text, text_ends_with(text, "?") ? "" : ":");
}

static void paragraph(struct page *page, const char *text)
{
    begin(page, BLOCK_PARAGRAPH);
    // Only a list is followed by a paragraph of the same section.
    int indent = page->last == BLOCK_HEADING || page->last == BLOCK_TERMS ? INDENT : 0;
    fprintf(page->out, "%*s", indent, "");
    fold(page->out, text, indent);
}

static void verbatim(struct page *page, const char *line)
{
    begin(page, BLOCK_VERBATIM);
    fprintf(page->out, "%*s%s\n", INDENT, "", line);
}

static void term(struct page *page, const char *name, const char *meaning, int width)
{
    begin(page, BLOCK_TERMS);
    int indent = INDENT + width + GAP;
    int used = fprintf(page->out, "%*s%s", INDENT, "", name);
    bool fits = used + GAP <= indent;
    fprintf(page->out, "%s%*s", fits ? "" : "\n", fits ? indent - used : indent, "");
    fold(page->out, meaning, indent);
}

static const struct markup plain_text = {heading, paragraph, verbatim, term};

struct page help_begin(FILE *out)
{
    struct page page = {&plain_text, .out = out};
    page_heading(&page, "Usage");
    return page;
}

void help_print(const struct command *command)
{
    struct page page = help_begin(stdout);
    page_usage(&page, command);
    page_text(&page, label_format("%s.", command->summary).text);
    page_command(&page, command);
}

void help_print_overview(FILE *out)
{
    struct page page = help_begin(out);
    page_overview_usage(&page);
    page_text(&page, OVERVIEW_SUMMARY ".");
    page_overview(&page);
}

void help_print_settings(const struct settings *table)
{
    for (size_t i = 0; i < table->count; i++) {
        const struct setting *setting = &table->rows[i];
        printf("%s = %s", setting->key, setting->initial ? setting->initial : "(required)");
        if (setting->type == SETTING_CHOICE) {
            printf("  (%s)", setting_choices(setting).text);
        }
        printf("\n    %s\n", setting->help);
    }
}
