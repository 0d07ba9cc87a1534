// SPDX-License-Identifier: BSD-3-Clause
// PAPI's formulas for derived events, as a weight for each native event.
#ifndef WATTIF_SENSE_FORMULA_H
#define WATTIF_SENSE_FORMULA_H

#include <stdbool.h>
#include <stddef.h>

enum { TERMS_MOST = 12 };

// `kind` is such as "DERIVED_ADD", and `postfix` such as "N0|N1|2|*|+|". False if the result is no
// weighted sum of the `count` events: a rate or a ratio cannot be added over threads and ranks.
bool formula_weights(const char *kind, const char *postfix, size_t count,
                     double weights[TERMS_MOST]);

#endif
