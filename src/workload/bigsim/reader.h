// SPDX-License-Identifier: BSD-3-Clause
// The functions of trace.h for a BigSim trace. Neither `options` nor its edits are NULL.
#ifndef WATTIF_WORKLOAD_BIGSIM_READER_H
#define WATTIF_WORKLOAD_BIGSIM_READER_H

#include "workload/trace.h"

// Whether `path` is a folder of bgTrace files, or the summary file in one.
bool bigsim_recognises(const char *path);

wattif_status bigsim_summarise(const char *path, const struct trace_options *options,
                               struct trace_summary *out, struct notes *notes, wattif_error *err);
wattif_status bigsim_load(const char *path, const struct trace_options *options,
                          struct workload **out, struct notes *notes, wattif_error *err);

#endif
