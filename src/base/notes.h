// SPDX-License-Identifier: BSD-3-Clause
// Warnings that a library collects and its caller prints.
#ifndef WATTIF_BASE_NOTES_H
#define WATTIF_BASE_NOTES_H

#include "base/array.h"
#include "base/error.h"

// Zeroed, it is empty.
struct notes {
    ARRAY(char *) lines;
};

// Adds a sentence, unless the same one is there already or memory has run out.
void notes_add(struct notes *notes, const char *format, ...) PRINTF_LIKE(2, 3);
void notes_clear(struct notes *notes);

#endif
