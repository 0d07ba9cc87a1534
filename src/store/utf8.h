// SPDX-License-Identifier: BSD-3-Clause
// Commands and paths are any bytes, but JSON and SQLite's readers take only UTF-8.
#ifndef WATTIF_STORE_UTF8_H
#define WATTIF_STORE_UTF8_H

#include <stdbool.h>
#include <stddef.h>

// The length of the first character; 0 at the end, or if it is not UTF-8.
size_t utf8_character_bytes(const char *text);

bool utf8_is_valid(const char *text);

// A copy, which the caller frees, with '?' for each stray byte. NULL when memory runs out.
char *utf8_mended(const char *text);

// The length of the first character if it is one that a terminal obeys; else 0.
static inline size_t utf8_control_bytes(const char *text)
{
    unsigned char first = (unsigned char)text[0];
    if (first == 0xc2) {
        return (text[1] & 0xe0) == 0x80 ? 2 : 0;
    }
    return first < ' ' || first == 0x7f;
}

#endif
