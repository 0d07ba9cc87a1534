// SPDX-License-Identifier: BSD-3-Clause
// Cutting OpenMP teams to the CPUs that their program has at the moment.
#ifndef WATTIF_SHARE_TEAMS_TEAMS_H
#define WATTIF_SHARE_TEAMS_TEAMS_H

// The library reads only its thread's mask, so it needs no line to wattif and outlives it.

#include <stdatomic.h>

#define EXPORTED __attribute__((visibility("default")))

typedef void any_function(void);

// Set once libomp has taken us as its tool. It has libgomp's entry points too.
extern atomic_bool teams_use_ompt;

// At most `asked`, and at least 1.
int teams_fit(int asked);

// The function that the code at `caller` would call without us, or NULL.
any_function *teams_find(const char *name, const void *caller);

#endif
