// SPDX-License-Identifier: BSD-3-Clause
// The repetitions of one run, taken together.
#ifndef WATTIF_ANALYSE_REPETITIONS_H
#define WATTIF_ANALYSE_REPETITIONS_H

#include "record/run.h"

// Oldest first.
typedef ARRAY(struct run) runs;

void runs_clear(runs *list);

// Whether a repetition's values count: it ended well, or none did.
bool repetition_counts(const runs *list, size_t index);

// Fills `numbers`, which has room for all, with what those that count have. Gives how many.
size_t repetitions_numbers(const runs *list, struct scope scope, const char *name, double *numbers);

// One that counts, of the weakest source that has a number; else one without, or NULL.
const struct value *repetitions_find(const runs *list, struct scope scope, const char *name);

// Gives the newest run the median of every value, also of those that only others have.
void repetitions_merge(runs *list);

#endif
