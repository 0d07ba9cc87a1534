// SPDX-License-Identifier: BSD-3-Clause
// A tracer_config, and then the OTF2 or BigSim trace that its first job's directives change.
#include <string.h>

#include "fuzz/harness.h"
#include "fuzz/traces.h"
#include "workload/tracer_config.h"

wattif_status fuzz_tracer_config(struct input input, wattif_error *err)
{
    const char *path = input_save(input_part(&input), "tracer_config");
    tracer_config_is_meant(path);
    struct tracer_config config;
    wattif_status status = tracer_config_read(path, &config, err);
    if (status == WATTIF_OK) {
        bool is_bigsim = strcmp(config.jobs.items[0].trace, "bigsim") == 0;
        config.edits->iterations = MIN(config.edits->iterations, 5);
        status = replay_trace(is_bigsim ? save_bigsim(input) : save_otf2(input), config.edits, err);
    }
    tracer_config_clear(&config);
    return status;
}
