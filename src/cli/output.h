// SPDX-License-Identifier: BSD-3-Clause
// Results on stdout: aligned tables, and JSON.
#ifndef WATTIF_CLI_OUTPUT_H
#define WATTIF_CLI_OUTPUT_H

#include <jansson.h>

#include "base/notes.h"

// Cells are added row by row. `alignment` has an 'l' or an 'r' for each column.
struct table {
    char alignment[32];
    ARRAY(char *) cells;
};

// Starts a column; all come before the first cell.
void table_column(struct table *table, char alignment, const char *heading);
void table_cell(struct table *table, const char *format, ...) PRINTF_LIKE(2, 3);
void table_print(struct table *table); // and clears it
void table_clear(struct table *table);

// null for a number that is not finite.
json_t *json_number_or_null(double number);

// Any bytes, such as a path's: those that are not UTF-8 become '?'.
json_t *json_text(const char *text);
json_t *json_notes(const struct notes *notes);

// Takes the reference, which is NULL if memory ran out.
wattif_status json_print(json_t *value, wattif_error *err);

#endif
