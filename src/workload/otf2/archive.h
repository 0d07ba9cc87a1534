// SPDX-License-Identifier: BSD-3-Clause
// Finding and opening an OTF2 archive.
#ifndef WATTIF_WORKLOAD_OTF2_ARCHIVE_H
#define WATTIF_WORKLOAD_OTF2_ARCHIVE_H

#include <otf2/otf2.h>

#include "base/text.h"
#include "workload/work_clock.h"

struct archive {
    OTF2_Reader *reader;
    char *stem; // the anchor's path without ".otf2"
    struct label creator;
    struct label incomplete; // why wattif could not record all of the run, or empty
    struct label unseen;     // libraries whose traffic wattif could not see, or empty
    bool has_bare_collectives;
    struct work_clock clock;
};

// `path` is an anchor file, or a folder with one. Errors do not repeat the path.
wattif_status archive_open(const char *path, struct archive *out, wattif_error *err);
void archive_close(struct archive *archive);

#endif
