// SPDX-License-Identifier: BSD-3-Clause
// The lines of TraceR's output that carry results.
#ifndef WATTIF_CLI_TRACER_LINES_H
#define WATTIF_CLI_TRACER_LINES_H

#include "replay/replay.h"
#include "workload/tracer_config.h"

void tracer_lines_print(const struct tracer_config *config, const struct replay_request *request,
                        const struct replay_result *result, double wall_seconds);

#endif
