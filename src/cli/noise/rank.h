// SPDX-License-Identifier: BSD-3-Clause
// The ranking with which a noise study ends.
#ifndef WATTIF_CLI_NOISE_RANK_H
#define WATTIF_CLI_NOISE_RANK_H

#include "campaign/sweep/plan.h"

// With `object` NULL it prints; otherwise it adds keys to that. It writes the follow-up too.
wattif_status noise_rank_study(const struct plan *plan, const char *campaign, json_t *object,
                               wattif_error *err);

#endif
