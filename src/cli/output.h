// SPDX-License-Identifier: BSD-3-Clause
// Results on stdout: aligned tables, and JSON.
#ifndef WATTIF_CLI_OUTPUT_H
#define WATTIF_CLI_OUTPUT_H

#include <stdio.h>

#include "store/json.h"

// Cells are added row by row. `alignment` has an 'l' or an 'r' for each column.
struct table {
    char alignment[32];
    ARRAY(char *) cells;
    int indent;
    bool has_no_heading;
};

// Starts a column; all come before the first cell.
void table_column(struct table *table, char alignment, const char *heading);
// The same for several, with a letter of `alignment` for each heading. NULL means no heading row.
void table_columns(struct table *table, const char *alignment, const char *const *headings);
void table_cell(struct table *table, const char *format, ...) PRINTF_LIKE(2, 3);
void table_print(struct table *table);            // and clears it
void table_write(struct table *table, FILE *out); // likewise
void table_clear(struct table *table);

// Replaces, in place, each character that a terminal would obey by '?'. Tables do so themselves.
char *make_printable(char *text);
// The same for a copy, which ends in "..." if the text has more than `most` characters.
struct label printable(const char *text, size_t most);

// Writes all of the text, made printable, and ends the line.
void write_line(FILE *out, const char *format, ...) PRINTF_LIKE(2, 3);

// Takes the reference, which is NULL if memory ran out.
wattif_status json_print(json_t *value, wattif_error *err);

#endif
