// SPDX-License-Identifier: BSD-3-Clause
// All topics as one page of Markdown.
#include <ctype.h>
#include <string.h>

#include "cli/reference/reference.h"

// A command in quotes becomes code.
static void put_prose(FILE *out, const char *text)
{
    for (; *text; text++) {
        const char *end = text_starts_with(text, "'wattif ") ? strchr(text + 1, '\'') : NULL;
        if (end) {
            fprintf(out, "`%.*s`", (int)(end - text - 1), text + 1);
            text = end;
        } else {
            fprintf(out, "%s%c", strchr("\\*|<~", *text) ? "\\" : "", *text);
        }
    }
}

static void end_block(const struct page *page)
{
    fputs(page->last == BLOCK_VERBATIM ? "```\n" : "", page->out);
}

static void heading(struct page *page, const char *text)
{
    end_block(page);
    fprintf(page->out, "\n**%s**\n", text);
}

static void paragraph(struct page *page, const char *text)
{
    end_block(page);
    fputc('\n', page->out);
    put_prose(page->out, text);
    fputc('\n', page->out);
}

static void verbatim(struct page *page, const char *line)
{
    fprintf(page->out, "%s%s\n", page->last == BLOCK_VERBATIM ? "" : "\n```text\n", line);
}

static void term(struct page *page, const char *name, const char *meaning, int width)
{
    (void)width;
    end_block(page);
    fprintf(page->out, "%s- `%s`: ", page->last == BLOCK_TERMS ? "" : "\n", name);
    put_prose(page->out, meaning);
    fputc('\n', page->out);
}

static void write_contents(FILE *out)
{
    for (size_t i = 0; *topic_at(i).title.text; i++) {
        struct topic topic = topic_at(i);
        struct label anchor = topic_file_name(&topic);
        for (char *c = anchor.text; *c; c++) {
            *c = (char)tolower((unsigned char)*c);
        }
        fprintf(out, "%s[%s](#%s)", i ? " ·\n" : "",
                topic.command ? topic.command->name : topic.title.text, anchor.text);
    }
    fputc('\n', out);
}

bool markdown_write(FILE *out)
{
    static const struct markup markdown = {heading, paragraph, verbatim, term};
    struct page page = {&markdown, .out = out};
    fputs("# Reference\n\n"
          "Every command, option and setting, as `--help` and the man pages give them. `make "
          "reference`\n"
          "writes this page from the tables in the source, so make changes there.\n\n",
          out);
    write_contents(out);
    for (size_t i = 0; *topic_at(i).title.text; i++) {
        struct topic topic = topic_at(i);
        fprintf(out, "\n## %s\n", topic.title.text);
        page.last = BLOCK_HEADING;
        page_text(&page, label_format("%s.", topic.summary).text);
        topic_usage(&topic, &page);
        topic_body(&topic, &page);
        end_block(&page);
    }
    return !page.is_out_of_memory;
}
