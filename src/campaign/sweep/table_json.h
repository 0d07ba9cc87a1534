// SPDX-License-Identifier: BSD-3-Clause
// A sweep's final table as JSON.
#ifndef WATTIF_CAMPAIGN_SWEEP_TABLE_JSON_H
#define WATTIF_CAMPAIGN_SWEEP_TABLE_JSON_H

#include "analyse/sweep_table.h"
#include "store/json.h"

// Adds the keys of docs/campaigns.md, with `results` and `laws` in the finished table's order.
// False when memory runs out.
bool sweep_table_to_json(const struct sweep_table *table, json_t *object);

#endif
