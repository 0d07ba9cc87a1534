// SPDX-License-Identifier: BSD-3-Clause
// A file that is written under a hidden name, and takes its own only when it is whole.
#ifndef WATTIF_STORE_DRAFT_H
#define WATTIF_STORE_DRAFT_H

#include <stdio.h>

#include "base/files.h"

#define DRAFT_PREFIX ".wattif-draft-"

struct draft {
    struct path path;
    struct path hidden;
    FILE *file;
};

// These return false with errno, and then leave nothing behind.
bool draft_open(struct draft *draft, const char *path);
// If `is_durable`, the content is on disk before it replaces what had the name.
bool draft_finish(struct draft *draft, bool is_durable);

void draft_discard(struct draft *draft); // keeps errno

#endif
