// SPDX-License-Identifier: BSD-3-Clause
// What the page gets of a run, so that neither a large run nor a large store swamps a browser.
#ifndef WATTIF_REPORT_BOUNDS_H
#define WATTIF_REPORT_BOUNDS_H

#include "store/run_json.h"

// Both give NULL when memory runs out.

// The keys of run_to_json that the list of runs needs.
json_t *bounded_summary(const struct run *run);

// All its keys, and `left_out`, which counts the values, series and spans that did not fit.
// Reorders the run, which is then only fit to be cleared.
json_t *bounded_details(struct run *run);

#endif
