// SPDX-License-Identifier: BSD-3-Clause
// What the preloaded library offers to libwattif, which may come from another release.
#ifndef WATTIF_PROBE_REGIONS_TABLE_H
#define WATTIF_PROBE_REGIONS_TABLE_H

#include <stddef.h>

#include <wattif/status.h>

// This layout never changes: further functions go into a table with the next number.
struct region_table {
    void (*begin)(const char *name);
    void (*end)(const char *name);
    void (*add_to_region)(const char *metric, double amount);
    void (*add_to_run)(const char *metric, double amount);
    void (*sample)(const char *sensor, double value);
    void (*watch)(const char *sensor, double (*read)(void *context), void *context);
};

WATTIF_API extern const struct region_table wattif_region_table_1;

#endif
