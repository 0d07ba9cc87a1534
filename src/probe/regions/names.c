// SPDX-License-Identifier: BSD-3-Clause
// Makes the names of regions, functions and kernels fit to be shown.
#include "probe/regions/names.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

#include "base/text.h"

// 0 if the text starts with no printable character. The ranges are those of RFC 3629.
static size_t character_bytes(const unsigned char *text)
{
    unsigned char first = *text;
    if (first < 0xc2 || first > 0xf4) {
        return first >= ' ' && first < 0x7f;
    }
    size_t bytes = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    unsigned char low = first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
    unsigned char high = first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf;
    for (size_t i = 1; i < bytes; i++, low = 0x80, high = 0xbf) {
        if (text[i] < low || text[i] > high) {
            return 0;
        }
    }
    return bytes;
}

void name_copy(char *copy, size_t size, const char *name)
{
    name = name_or_default(name);
    size_t at = 0;
    while (name[at] && at + 1 < size) {
        size_t bytes = name[at] == '/' ? 0 : character_bytes((const unsigned char *)name + at);
        if (bytes == 0) {
            copy[at++] = '_';
        } else if (at + bytes < size) {
            memcpy(copy + at, name + at, bytes);
            at += bytes;
        } else {
            break;
        }
    }
    copy[at] = '\0';
}

typedef char *demangler(const char *symbol, char *buffer, size_t *size, int *status);

static demangler *find_demangler(void)
{
    void *found = dlsym(RTLD_DEFAULT, "__cxa_demangle");
    // C++ code may have been loaded privately, or need nothing from its library.
    void *library = found ? NULL : dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_LOCAL);
    return (demangler *)(library ? dlsym(library, "__cxa_demangle") : found);
}

char *name_demangled(const char *symbol)
{
    static demangler *demangle;
    static bool has_looked;
    if (!text_starts_with(symbol, "_Z")) {
        return strdup(symbol);
    }
    if (!has_looked) {
        has_looked = true;
        demangle = find_demangler();
    }
    int status = 0;
    char *name = demangle ? demangle(symbol, NULL, NULL, &status) : NULL;
    return name ? name : strdup(symbol);
}

void name_abridge(char *name)
{
    enum { LONG_BYTES = 60 };
    if (strlen(name) <= LONG_BYTES) {
        return;
    }
    char *kept = name;
    int depth = 0;
    for (const char *at = name; *at;) {
        // The signs in "operator<<" are no brackets.
        size_t word = text_starts_with(at, "operator") ? strlen("operator") : 0;
        size_t bytes = word ? word + strspn(at + word, "<>=-") : 1;
        depth -= *at == '>' && depth > 0;
        bool is_kept = depth == 0;
        depth += *at == '<';
        if (is_kept) {
            memmove(kept, at, bytes);
            kept += bytes;
        }
        at += bytes;
    }
    *kept = '\0';
}
