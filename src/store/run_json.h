// SPDX-License-Identifier: BSD-3-Clause
// A run as JSON: what --json prints, what export writes, and a result file.
#ifndef WATTIF_STORE_RUN_JSON_H
#define WATTIF_STORE_RUN_JSON_H

#include <jansson.h>

#include "record/run.h"

// All that the run holds. NULL when memory runs out.
json_t *run_to_json(const struct run *run);

// Fills a zeroed run, which the caller clears even after a failure.
wattif_status run_from_json(const json_t *object, struct run *run, wattif_error *err);

#endif
