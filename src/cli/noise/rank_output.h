// SPDX-License-Identifier: BSD-3-Clause
// A noise ranking as a table, and as NORC's LaTeX table.
#ifndef WATTIF_CLI_NOISE_RANK_OUTPUT_H
#define WATTIF_CLI_NOISE_RANK_OUTPUT_H

#include "campaign/ranking/ranking_json.h"
#include "cli/output.h"

// Neither prints the ranking's warnings. Regions below `least_share` are not shown.
void noise_ranking_print(const struct noise_ranking *ranking, double tolerance, double least_share);
void noise_ranking_print_tex(const struct noise_ranking *ranking);

#endif
