// SPDX-License-Identifier: BSD-3-Clause
// A run as JSON: what --json prints, what export writes, and a result file.
#ifndef WATTIF_STORE_RUN_JSON_H
#define WATTIF_STORE_RUN_JSON_H

#include "record/run.h"
#include "store/json.h"

// Raised only when an older wattif would misread a run. New keys do not raise it.
enum { RUN_JSON_VERSION = 1 };

// Its command as a shell would need it. The caller frees it; NULL when memory runs out.
char *run_command_line(const struct run *run);

// A number if the text comes back unchanged from one; else a string.
json_t *parameter_to_json(const char *text);

// Takes the reference. NULL stands for a lack of memory, which the run then knows of.
void run_attach_json(struct run *run, const char *name, json_t *document);

// All that the run holds. NULL when memory runs out.
json_t *run_to_json(const struct run *run);

// Fills a zeroed run, which the caller clears even after a failure. WATTIF_EUNAVAILABLE if it
// is of a newer version.
wattif_status run_from_json(const json_t *object, struct run *run, wattif_error *err);

#endif
