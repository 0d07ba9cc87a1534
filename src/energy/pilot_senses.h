// SPDX-License-Identifier: BSD-3-Clause
// What a policy is shown of each interval.
#ifndef WATTIF_ENERGY_PILOT_SENSES_H
#define WATTIF_ENERGY_PILOT_SENSES_H

#include <wattif/policy.h>

#include "sense/node/node.h"

struct senses;

// Takes the first readings. `node` must outlive it. NULL when memory runs out.
struct senses *senses_open(const struct node *node, const char *spool, double now_seconds);
void senses_close(struct senses *senses); // accepts NULL

// Of the time since the last.
wattif_snapshot senses_read(struct senses *senses, double now_seconds);

#endif
