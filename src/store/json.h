// SPDX-License-Identifier: BSD-3-Clause
// JSON from any bytes and numbers, and back to text without the loss of a digit.
#ifndef WATTIF_STORE_JSON_H
#define WATTIF_STORE_JSON_H

#include <jansson.h>
#include <stdint.h>

#include "base/error.h"
#include "base/notes.h"
#include "base/text.h"

// null for a number that is not finite.
json_t *json_number_or_null(double number);
// The same, but a whole number becomes an integer.
json_t *json_quantity(double number);

// The number that the text spells, or NULL.
json_t *json_number_in(const char *text);

// Any bytes, such as a path's: those that are not UTF-8 become '?'.
json_t *json_text(const char *text);
json_t *json_text_or_null(const char *text); // null for ""
json_t *json_notes(const struct notes *notes);

// Takes over both, and gives the array; or NULL if either is, or if memory runs out.
json_t *json_appended(json_t *array, json_t *value);

// These give "" or NAN where there is no such member.
const char *text_of(const json_t *object, const char *key);
const char *text_at(const json_t *array, size_t index);
double json_number_of(const json_t *object, const char *key);

// The shortest spelling that reads back as the same number.
struct label json_number_text(const json_t *number);

// Jansson gives all reals one precision, which either loses digits or spells 0.1 with seventeen.
// `depth` is how far the value is indented.
enum { JSON_ONE_LINE = -1 };
void json_write(FILE *file, const json_t *value, int depth);

// Of all that is in it; the order of an object's keys does not count.
uint64_t json_hash(const json_t *value);

// Whole or not at all.
wattif_status json_save(const char *path, const json_t *value, wattif_error *err);

#endif
