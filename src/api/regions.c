// SPDX-License-Identifier: BSD-3-Clause
// Passes regions, metrics and sensors to the preloaded library, if the process has it.
#include <wattif/regions.h>

#include "probe/regions/table.h"

// The dynamic linker looks for it once, and leaves its address null if no one defines it.
#pragma weak wattif_region_table_1
#define TABLE (&wattif_region_table_1)

void wattif_region_begin(const char *name)
{
    if (TABLE) {
        TABLE->begin(name);
    }
}

void wattif_region_end(const char *name)
{
    if (TABLE) {
        TABLE->end(name);
    }
}

void wattif_region_add(const char *metric, double amount)
{
    if (TABLE) {
        TABLE->add_to_region(metric, amount);
    }
}

void wattif_run_add(const char *metric, double amount)
{
    if (TABLE) {
        TABLE->add_to_run(metric, amount);
    }
}

void wattif_sensor_sample(const char *sensor, double value)
{
    if (TABLE) {
        TABLE->sample(sensor, value);
    }
}

void wattif_sensor_watch(const char *sensor, double (*read)(void *context), void *context)
{
    if (TABLE) {
        TABLE->watch(sensor, read, context);
    }
}

void wattif_sensor_unwatch(const char *sensor)
{
    if (TABLE) {
        TABLE->watch(sensor, NULL, NULL);
    }
}
