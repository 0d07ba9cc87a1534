// SPDX-License-Identifier: BSD-3-Clause
// Small helpers for strings.
#ifndef WATTIF_BASE_TEXT_H
#define WATTIF_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

// Short text returned by value, so that several can be arguments of one printf.
struct label {
    char text[160];
};

struct label label_format(const char *format, ...) PRINTF_LIKE(1, 2);
void label_append(struct label *label, const char *format, ...) PRINTF_LIKE(2, 3);

// A new string that the caller frees, or NULL when memory runs out.
char *text_format(const char *format, ...) PRINTF_LIKE(1, 2);

bool text_starts_with(const char *text, const char *prefix);
bool text_ends_with(const char *text, const char *suffix);

// Whether it is among the words of `list`, which have spaces between them.
bool text_has_word(const char *list, const char *word);

// Cuts white space from both ends, in place.
char *text_trim(char *text);

static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

// Finds the known word nearest to a misspelt one. Set `word`, offer every candidate, and
// `best` is the nearest, or NULL if none is near.
struct suggestion {
    const char *word;
    const char *best;
    size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);

#endif
