// SPDX-License-Identifier: BSD-3-Clause
// Adding the runs of JSON files, .cubex profiles and other stores, which are left as they are.
#ifndef WATTIF_STORE_IMPORT_H
#define WATTIF_STORE_IMPORT_H

#include "store/store.h"

struct import_tally {
    size_t added;
    size_t known; // were in the store already
};

typedef ARRAY(char *) import_files;

// Appends what a path stands for: a folder's files of those kinds, a store and the results in its
// inbox, or the file itself. The caller frees the paths.
wattif_status import_list(const char *path, import_files *files, wattif_error *err);

// All of the file's runs or none. Unlike a merge, it brings back a run that was removed.
wattif_status import_file(struct store *store, const char *path, struct import_tally *tally,
                          wattif_error *err);

#endif
