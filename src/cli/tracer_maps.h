// SPDX-License-Identifier: BSD-3-Clause
// The placement that a tracer_config asks for.
#ifndef WATTIF_CLI_TRACER_MAPS_H
#define WATTIF_CLI_TRACER_MAPS_H

#include "replay/placement.h"
#include "workload/tracer_config.h"

// `jobs` are the config's, loaded. Without a global map, `out` stays zeroed.
wattif_status tracer_maps_read(const struct tracer_config *config, struct workload *const *jobs,
                               struct placement_rule *out, struct notes *notes, wattif_error *err);

#endif
