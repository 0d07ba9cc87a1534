// SPDX-License-Identifier: BSD-3-Clause
// Writing the experiment that measures a ranking's recommended counters.
#ifndef WATTIF_CLI_NOISE_RANK_FOLLOW_UP_H
#define WATTIF_CLI_NOISE_RANK_FOLLOW_UP_H

#include "campaign/ranking/feed.h"

// With `path` NULL, only a stored experiment gets one, in the folder in which it ran. No file is
// ever replaced. Sets `follow_up` in `object`, which may be NULL.
wattif_status noise_follow_up(const struct feed *feed, const json_t *counters, const char *path,
                              json_t *object, wattif_error *err);

#endif
