// SPDX-License-Identifier: BSD-3-Clause
// A topic as a man page.
#include <ctype.h>

#include <wattif/version.h>

#include "cli/reference/reference.h"

// Dashes and quotes stay ASCII, so that they can be searched for and pasted.
static void put_line(FILE *out, const char *text)
{
    fputs(*text == '.' ? "\\&" : "", out);
    for (; *text; text++) {
        const char *escape = *text == '\\'   ? "\\e"
                             : *text == '-'  ? "\\-"
                             : *text == '\'' ? "\\(aq"
                             : *text == '"'  ? "\\(dq"
                             : *text == '~'  ? "\\(ti"
                             : *text == '^'  ? "\\(ha"
                                             : NULL;
        fputs(escape ? escape : (char[]){*text, '\0'}, out);
    }
    fputc('\n', out);
}

static void end_block(const struct page *page)
{
    fputs(page->last == BLOCK_VERBATIM ? ".EE\n.RE\n" : "", page->out);
}

static void heading(struct page *page, const char *text)
{
    struct label capitals = label_format("%s", text);
    for (char *c = capitals.text; *c; c++) {
        *c = (char)toupper((unsigned char)*c);
    }
    end_block(page);
    fputs(".SH ", page->out);
    put_line(page->out, capitals.text);
}

static void paragraph(struct page *page, const char *text)
{
    end_block(page);
    fputs(page->last == BLOCK_HEADING ? "" : ".PP\n", page->out);
    put_line(page->out, text);
}

static void verbatim(struct page *page, const char *line)
{
    if (page->last != BLOCK_VERBATIM) {
        fputs(page->last == BLOCK_HEADING ? ".RS 0\n.EX\n" : ".PP\n.RS 2\n.EX\n", page->out);
    }
    put_line(page->out, line);
}

static void term(struct page *page, const char *name, const char *meaning, int width)
{
    (void)width;
    end_block(page);
    fputs(".TP\n.B ", page->out);
    put_line(page->out, name);
    put_line(page->out, meaning);
}

bool roff_write(const struct topic *topic, FILE *out)
{
    static const struct markup roff = {heading, paragraph, verbatim, term};
    struct page page = {&roff, .out = out};
    struct label name = topic_file_name(topic);
    // Without a date, so that a build is reproducible. Flags and keys must not be hyphenated.
    fprintf(out,
            ".TH %s %d \"\" \"wattif " WATTIF_VERSION
            "\" \"wattif manual\"\n.nr HY 0\n.nh\n.ad l\n",
            name.text, topic->section);
    page_heading(&page, "Name");
    put_line(out, label_format("%s - %c%s", name.text, tolower((unsigned char)*topic->summary),
                               topic->summary + 1)
                      .text);
    if (topic_has_usage(topic)) {
        page_heading(&page, "Synopsis");
        topic_usage(topic, &page);
    }
    page_heading(&page, "Description");
    if (topic_has_usage(topic)) {
        page_text(&page, label_format("%s.", topic->summary).text);
    }
    topic_body(topic, &page);
    page_heading(&page, "See also");
    page_text(&page, topic->see_also);
    return !page.is_out_of_memory;
}
