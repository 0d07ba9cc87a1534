// SPDX-License-Identifier: BSD-3-Clause
// Runs as JSON, into the store and out again.
#include "fuzz/harness.h"
#include "fuzz/runs.h"

wattif_status fuzz_run_json(struct input input, wattif_error *err)
{
    return import_and_export(input_save(input, "runs.json"), err);
}
