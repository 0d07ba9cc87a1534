// SPDX-License-Identifier: BSD-3-Clause
// Reading the runs in a JSON file one at a time, so that its size does not matter.
#ifndef WATTIF_STORE_RUN_FILE_H
#define WATTIF_STORE_RUN_FILE_H

#include "record/run.h"

// The file holds a run, an array of runs, or several of those in a row. `visit` returns false to
// stop. WATTIF_EINPUT means that the content is wrong, and no other status does.
wattif_status run_file_read(const char *path, bool (*visit)(void *context, const struct run *run),
                            void *context, wattif_error *err);

#endif
