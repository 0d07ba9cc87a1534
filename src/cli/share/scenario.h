// SPDX-License-Identifier: BSD-3-Clause
// The YAML file that describes workers and contexts for wattif share simulate.
#ifndef WATTIF_CLI_SHARE_SCENARIO_H
#define WATTIF_CLI_SHARE_SCENARIO_H

#include "share/simulator/scenario.h"

// Fills the zeroed `scenario`, which can be run and bounded if this succeeds.
wattif_status share_scenario_read(const char *path, share_scenario *scenario, wattif_error *err);

#endif
