// SPDX-License-Identifier: BSD-3-Clause
// A thread's limits, and the warnings for passing them or misusing regions.
#ifndef WATTIF_PROBE_REGIONS_MISTAKES_H
#define WATTIF_PROBE_REGIONS_MISTAKES_H

#include <stdatomic.h>

#include "base/notes.h"

enum {
    MOST_DEPTH = 64,
    MOST_NAMED_NODES = 4096, // regions and metrics
    MOST_FUNCTION_NODES = 32768,
};

enum mistake {
    MISTAKE_NOT_BEGUN,
    MISTAKE_NOT_ENDED,
    MISTAKE_TOO_DEEP,
    MISTAKE_TOO_MANY_NAMES,
    MISTAKE_TOO_MANY_FUNCTIONS,
    MISTAKE_NOT_FINITE,
    MISTAKE_NO_MEMORY,
    MISTAKES,
};

// Zeroed, there are none. It keeps the first name for each kind.
struct mistakes {
    atomic_bool was_made[MISTAKES];
    char names[MISTAKES][64];
};

// One thread notes them, allocating nothing, and any may report them.
void mistakes_note(struct mistakes *mistakes, enum mistake mistake, const char *name);
void mistakes_report(const struct mistakes *mistakes, struct notes *notes);

#endif
