// SPDX-License-Identifier: BSD-3-Clause
// The report: stored runs as one HTML page that needs nothing else.
#ifndef WATTIF_REPORT_REPORT_H
#define WATTIF_REPORT_REPORT_H

#include "store/export.h"

// WATTIF_EUNAVAILABLE, with the remedy, if wattif was built without D3.
wattif_status report_check(wattif_error *err);

// Lists all the job's runs. The last ones get their details, as many as fit, and so does the one
// with `wanted_id`, which may be NULL.
wattif_status report_write(struct export_job *job, const char *wanted_id, wattif_error *err);
extern const struct export_format report_format;
// Reads NORC's results at the job's `input_path`. It needs no store or ids.
extern const struct export_format norc_report_format;

#endif
