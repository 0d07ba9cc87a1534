// SPDX-License-Identifier: BSD-3-Clause
// Results on stdout: aligned tables, and JSON.
#include "cli/output.h"

#include <assert.h>
#include <stdarg.h>
#include <string.h>

#include "store/utf8.h"

char *make_printable(char *text)
{
    char *to = text;
    for (const char *from = text; *from;) {
        size_t length = utf8_character_bytes(from);
        if (length == 0 || utf8_control_bytes(from)) {
            *to++ = '?';
        } else {
            memmove(to, from, length);
            to += length;
        }
        from += MAX(length, 1);
    }
    *to = '\0';
    return text;
}

struct label printable(const char *text, size_t most)
{
    struct label label;
    size_t bytes = 0;
    for (; most > 0 && text[bytes] && bytes + 4 + sizeof "..." <= sizeof label.text; most--) {
        bytes += MAX(utf8_character_bytes(text + bytes), 1);
    }
    label = label_format("%.*s%s", (int)bytes, text, text[bytes] ? "..." : "");
    make_printable(label.text);
    return label;
}

void write_line(FILE *out, const char *format, ...)
{
    char *text = NULL;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    if (length >= 0) {
        fprintf(out, "%s\n", make_printable(text));
        free(text);
    }
}

void table_column(struct table *table, char alignment, const char *heading)
{
    size_t columns = strlen(table->alignment);
    assert(columns + 1 < sizeof table->alignment && columns == table->cells.count);
    table->alignment[columns] = alignment;
    table_cell(table, "%s", heading);
}

void table_columns(struct table *table, const char *alignment, const char *const *headings)
{
    table->has_no_heading = !headings;
    for (size_t i = 0; alignment[i]; i++) {
        table_column(table, alignment[i], headings ? headings[i] : "");
    }
}

void table_cell(struct table *table, const char *format, ...)
{
    char *text = NULL;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    text = length < 0 ? NULL : make_printable(text);
    if (!ARRAY_PUSH(table->cells, text)) {
        free(text);
    }
}

// In characters, not bytes.
static int width_of(const char *text)
{
    int width = 0;
    for (; text && *text; text++) {
        width += (*text & 0xc0) != 0x80;
    }
    return width;
}

void table_write(struct table *table, FILE *out)
{
    size_t columns = strlen(table->alignment);
    int widths[sizeof table->alignment] = {0};
    for (size_t i = 0; i < table->cells.count; i++) {
        widths[i % columns] = MAX(widths[i % columns], width_of(table->cells.items[i]));
    }
    // Spaces are owed until text follows, so that no line ends in any.
    int spaces = table->indent;
    for (size_t i = table->has_no_heading ? columns : 0; i < table->cells.count; i++) {
        const char *text = table->cells.items[i];
        bool is_right = table->alignment[i % columns] == 'r';
        int padding = widths[i % columns] - width_of(text);
        spaces += is_right ? padding : 0;
        if (text && *text) {
            fprintf(out, "%*s%s", spaces, "", text);
            spaces = 0;
        }
        spaces += (is_right ? 0 : padding) + 2;
        if ((i + 1) % columns == 0) {
            fputc('\n', out);
            spaces = table->indent;
        }
    }
    table_clear(table);
}

void table_print(struct table *table)
{
    table_write(table, stdout);
}

void table_clear(struct table *table)
{
    for (size_t i = 0; i < table->cells.count; i++) {
        free(table->cells.items[i]);
    }
    free(table->cells.items);
    *table = (struct table){0};
}

wattif_status json_print(json_t *value, wattif_error *err)
{
    if (!value) {
        return error_no_memory(err);
    }
    json_write(stdout, value, 0);
    putchar('\n');
    json_decref(value);
    return WATTIF_OK;
}
