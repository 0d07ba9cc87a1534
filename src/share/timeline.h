// SPDX-License-Identifier: BSD-3-Clause
// What the preloaded library offers to a hypervisor, which may come from another release.
#ifndef WATTIF_SHARE_TIMELINE_H
#define WATTIF_SHARE_TIMELINE_H

#include <wattif/status.h>

// This layout never changes: further functions go into a table with the next number.
struct timeline_table {
    void *(*open)(void); // NULL if nothing is recorded
    // From now on `holder` has the worker.
    void (*hold)(void *timeline, int worker, const char *holder, const char *reason);
    void (*close)(void *timeline);
};

WATTIF_API extern const struct timeline_table wattif_timeline_table_1;

#endif
