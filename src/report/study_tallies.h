// SPDX-License-Identifier: BSD-3-Clause
// A noise study's deviations as sums, which the page adds up for any grouping and thresholds.
#ifndef WATTIF_REPORT_STUDY_TALLIES_H
#define WATTIF_REPORT_STUDY_TALLIES_H

#include "campaign/ranking/feed.h"

// `Tallies` of web/types.d.ts, as fine as fits in `*bytes`, which becomes their size. If nothing
// fits they are the coarsest. NULL when memory runs out.
json_t *study_tallies(struct feed *feed, size_t *bytes);

#endif
