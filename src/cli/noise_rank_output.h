// SPDX-License-Identifier: BSD-3-Clause
// A noise ranking as a table, as NORC's LaTeX table, and as JSON.
#ifndef WATTIF_CLI_NOISE_RANK_OUTPUT_H
#define WATTIF_CLI_NOISE_RANK_OUTPUT_H

#include "analyse/noise_ranking.h"
#include "cli/output.h"

// None of these prints the ranking's warnings. Regions below `least_share` are not shown.
void noise_ranking_print(const struct noise_ranking *ranking, double tolerance, double least_share);
void noise_ranking_print_tex(const struct noise_ranking *ranking);
// An object, or NULL when memory runs out.
json_t *noise_ranking_json(const struct noise_ranking *ranking);

#endif
