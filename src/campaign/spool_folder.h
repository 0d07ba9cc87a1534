// SPDX-License-Identifier: BSD-3-Clause
// Choosing and making the folder in which a run's processes write.
#ifndef WATTIF_CAMPAIGN_SPOOL_FOLDER_H
#define WATTIF_CAMPAIGN_SPOOL_FOLDER_H

#include "base/error.h"
#include "base/files.h"
#include "record/launcher.h"

// Inside a launcher, each wattif leaves "rank-N" with this.
#define STARTED_SUFFIX ".started"

struct spool_wish {
    struct launcher_place place;
    bool has_launcher;
    const char *trace_folder; // or NULL
    const char *spare_folder;
};

// Gives its absolute path, or "" on failure. Inside a launcher, all ranks get the same one.
wattif_status spool_folder_make(const struct spool_wish *wish, struct path *spool,
                                wattif_error *err);
void spool_folder_remove(const char *spool);

#endif
