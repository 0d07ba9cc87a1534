// SPDX-License-Identifier: BSD-3-Clause
// Makes the names of regions, functions and kernels fit to be shown.
#ifndef WATTIF_PROBE_REGIONS_NAMES_H
#define WATTIF_PROBE_REGIONS_NAMES_H

#include <stddef.h>

enum { NAME_MOST_BYTES = 255 };

static inline const char *name_or_default(const char *name)
{
    return name && *name ? name : "unnamed";
}

// Copies the whole characters that fit. A slash, which separates the names in a path, becomes '_',
// as do control characters and bytes that are not UTF-8.
void name_copy(char *copy, size_t size, const char *name);

// A C++ symbol as the source spells it, and any other as it is. The caller frees it; NULL when
// memory runs out. One thread at a time.
char *name_demangled(const char *symbol);

// Turns the template arguments of a long name into "<>", since a path repeats its callers' names.
void name_abridge(char *name);

#endif
