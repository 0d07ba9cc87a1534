// SPDX-License-Identifier: BSD-3-Clause
// Checking and mending UTF-8, as RFC 3629 defines it, whatever the locale.
#include "store/utf8.h"

#include <stdint.h>
#include <string.h>

size_t utf8_character_bytes(const char *text)
{
    static const uint32_t least_code[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    unsigned char first = (unsigned char)text[0];
    if (first < 0xc0 || first >= 0xf8) {
        return first > 0 && first < 0x80;
    }
    size_t length = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    uint32_t code = first & 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) {
            return 0;
        }
        code = code << 6 | (text[i] & 0x3f);
    }
    bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code >= least_code[length] && code <= 0x10ffff && !is_surrogate ? length : 0;
}

static size_t valid_bytes(const char *text)
{
    size_t total = 0;
    for (size_t length; (length = utf8_character_bytes(text + total));) {
        total += length;
    }
    return total;
}

bool utf8_is_valid(const char *text)
{
    return text[valid_bytes(text)] == '\0';
}

char *utf8_mended(const char *text)
{
    char *copy = strdup(text);
    for (char *at = copy; at && *(at += valid_bytes(at));) {
        *at = '?';
    }
    return copy;
}
