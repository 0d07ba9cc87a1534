// SPDX-License-Identifier: BSD-3-Clause
// Telling the user what a run has traced.
#ifndef WATTIF_CLI_MEASURE_TRACE_REPORT_H
#define WATTIF_CLI_MEASURE_TRACE_REPORT_H

#include "campaign/archives.h"

// On the terminal's last line, once writing the trace has taken two seconds.
void trace_report_progress(double fraction);
void trace_report_end_progress(void);

void trace_report(const struct archives *archives, const char *folder);

#endif
