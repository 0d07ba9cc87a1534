// SPDX-License-Identifier: BSD-3-Clause
// The folder that --trace names: what may be in it, and how a new trace takes an old one's place.
#ifndef WATTIF_CAMPAIGN_TRACE_FOLDER_H
#define WATTIF_CAMPAIGN_TRACE_FOLDER_H

#include <stddef.h>

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

// Our work in progress starts with this, and does not count as content.
#define TRACE_FOLDER_HIDDEN ".wattif-"

// Creates it if need be. Fails with WATTIF_EINPUT if it holds anything and no trace of ours.
wattif_status trace_folder_prepare(const char *folder, bool *created, wattif_error *err);

// Where the archive of a run's job goes: the first in `folder` itself, then job-2 and so on.
struct path trace_folder_of_job(const char *folder, size_t job);

// Changes when the trace in `folder` is replaced. A run keeps it as this fact.
#define FACT_TRACE_STAMP "trace_stamp"
struct label trace_folder_stamp(const char *folder);

// Moves what has been written in `staged` into `folder`, and says where in *place. A trace that is
// not complete never replaces an earlier one: it goes into a subfolder.
wattif_status trace_folder_install(const char *folder, const char *staged, size_t job_count,
                                   bool is_complete, struct path *place, wattif_error *err);

#endif
