// SPDX-License-Identifier: BSD-3-Clause
// The functions of trace.h for an OTF2 archive. Neither `options` nor its edits are NULL.
#ifndef WATTIF_WORKLOAD_OTF2_READER_H
#define WATTIF_WORKLOAD_OTF2_READER_H

#include "workload/trace.h"

wattif_status otf2_summarise(const char *path, const struct trace_options *options,
                             struct trace_summary *out, struct notes *notes, wattif_error *err);
wattif_status otf2_load(const char *path, const struct trace_options *options,
                        struct workload **out, struct notes *notes, wattif_error *err);

#endif
