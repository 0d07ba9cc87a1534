// SPDX-License-Identifier: BSD-3-Clause
// A replay's lanes as the attachment that the report draws.
#ifndef WATTIF_CLI_REPLAY_LANES_JSON_H
#define WATTIF_CLI_REPLAY_LANES_JSON_H

#include <jansson.h>

#include "replay/lanes.h"

// With the finest record that was kept; NULL when memory runs out. docs/explain.md has the keys.
json_t *lanes_as_json(const struct lanes *lanes, const struct workload *job);

#endif
