// SPDX-License-Identifier: BSD-3-Clause
// TraceR's map files, which give each rank a server.
#ifndef WATTIF_REPLAY_MAP_FILES_H
#define WATTIF_REPLAY_MAP_FILES_H

// Both kinds are arrays of 32-bit integers in this machine's byte order. The global map has a
// triple (server, rank, job) for each rank, in any order. A job's map has each rank's server.

#include "replay/placement.h"

// Reads the maps, and checks them against the jobs and against each other; placement_make checks
// them against the machine. `global_path`, `job_paths` or any of its entries may be NULL, as long
// as some map covers each job. The caller clears `out`, even after a failure.
wattif_status map_files_read(const char *global_path, const char *const *job_paths,
                             struct workload *const *jobs, size_t job_count,
                             struct placement_rule *out, wattif_error *err);

// The same for one path: a global map, the only job's map, or a folder as map_files_write leaves.
wattif_status map_files_read_path(const char *path, struct workload *const *jobs, size_t job_count,
                                  struct placement_rule *out, wattif_error *err);

// Writes global_map.bin, job0, job1... in `folder`, which is made if it is missing.
wattif_status map_files_write(const char *folder, const struct placement *placement,
                              struct workload *const *jobs, size_t job_count, wattif_error *err);

#endif
