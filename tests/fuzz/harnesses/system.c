// SPDX-License-Identifier: BSD-3-Clause
// A site's system file.
#include "campaign/sweep/system.h"
#include "fuzz/harness.h"

wattif_status fuzz_system(struct input input, wattif_error *err)
{
    json_t *system = NULL;
    wattif_status status = system_read(input_save(input, "system.yaml"), &system, err);
    json_decref(system);
    return status;
}
