// SPDX-License-Identifier: BSD-3-Clause
// A NORC experiment as a zip archive.
#include "fuzz/harness.h"
#include "fuzz/runs.h"
#include "store/cubex/norc.h"

wattif_status fuzz_zip(struct input input, wattif_error *err)
{
    struct norc_results results = {0};
    wattif_status status = norc_open(input_save(input, "results.zip"), &results, err);
    for (size_t i = 0; status == WATTIF_OK && i < results.measurements.count; i++) {
        struct cubex profile = {0};
        status = norc_open_profile(&results, &results.measurements.items[i], &profile, err);
        status = status == WATTIF_OK ? read_metrics(&profile, err) : status;
        cubex_clear(&profile);
    }
    norc_clear(&results);
    return status;
}
