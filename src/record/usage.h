// SPDX-License-Identifier: BSD-3-Clause
// What the kernel has accounted to processes, as a run's values.
#ifndef WATTIF_RECORD_USAGE_H
#define WATTIF_RECORD_USAGE_H

#include <sys/resource.h>

#include "record/run.h"

// Sets cpu_seconds, user_seconds, system_seconds and max_rss_bytes of all of them together.
void usage_report(const struct rusage *usages, size_t count, struct run *run, struct scope scope);

#endif
