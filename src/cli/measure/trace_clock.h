// SPDX-License-Identifier: BSD-3-Clause
// Reading --trace-clock and --trace-rate.
#ifndef WATTIF_CLI_MEASURE_TRACE_CLOCK_H
#define WATTIF_CLI_MEASURE_TRACE_CLOCK_H

#include "campaign/launch.h"

// Sets the clock of a launch whose trace folder and domains are set. The values may be NULL.
wattif_status trace_clock_read(const char *name, const char *rate, struct launch *launch,
                               wattif_error *err);

#endif
