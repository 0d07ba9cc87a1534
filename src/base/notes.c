// SPDX-License-Identifier: BSD-3-Clause
// Warnings that a library collects and its caller prints.
#include "base/notes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool holds(const struct notes *notes, const char *line)
{
    for (size_t i = 0; i < notes->lines.count; i++) {
        if (strcmp(notes->lines.items[i], line) == 0) {
            return true;
        }
    }
    return false;
}

void notes_add(struct notes *notes, const char *format, ...)
{
    char *line = NULL;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&line, format, args);
    va_end(args);
    if (length >= 0 && (holds(notes, line) || !ARRAY_PUSH(notes->lines, line))) {
        free(line);
    }
}

void notes_clear(struct notes *notes)
{
    for (size_t i = 0; i < notes->lines.count; i++) {
        free(notes->lines.items[i]);
    }
    free(notes->lines.items);
    *notes = (struct notes){0};
}
