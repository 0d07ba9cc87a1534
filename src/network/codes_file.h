// SPDX-License-Identifier: BSD-3-Clause
// The syntax of a CODES network file: nested sections of key="value" entries.
#ifndef WATTIF_NETWORK_CODES_FILE_H
#define WATTIF_NETWORK_CODES_FILE_H

#include <stdbool.h>

#include "base/array.h"
#include "base/error.h"

// Sections are dropped: TraceR's files never use one key in two of them.
struct codes_entry {
    char *key;
    char *value; // the items of a list are joined by commas
    unsigned line;
    bool is_used;
};

struct codes_file {
    ARRAY(struct codes_entry) entries;
};

// `out` is zeroed, and is cleared by the caller even after a failure.
wattif_status codes_file_parse(const char *origin, const char *text, struct codes_file *out,
                               wattif_error *err);
void codes_file_clear(struct codes_file *file);

// Ignores letter case, and marks the entry as used. NULL if it is absent.
const struct codes_entry *codes_file_take(struct codes_file *file, const char *key);

#endif
