// SPDX-License-Identifier: BSD-3-Clause
// A noise ranking as JSON, for the command and for the report.
#ifndef WATTIF_CAMPAIGN_RANKING_RANKING_JSON_H
#define WATTIF_CAMPAIGN_RANKING_RANKING_JSON_H

#include "analyse/noise_ranking.h"
#include "store/json.h"

// "" if the verdict says it all.
struct label noise_remark(const struct noise_counter *counter);

// An object, or NULL when memory runs out.
json_t *noise_ranking_json(const struct noise_ranking *ranking);

#endif
