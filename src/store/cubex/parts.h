// SPDX-License-Identifier: BSD-3-Clause
// What the files of the .cubex reader share.
#ifndef WATTIF_STORE_CUBEX_PARTS_H
#define WATTIF_STORE_CUBEX_PARTS_H

#include "store/cubex/cubex.h"

// Fills the metrics, nodes and locations.
wattif_status cubex_parse_anchor(struct bytes xml, struct cubex *profile, wattif_error *err);

// These give NULL if there is none.
const struct bytes *cubex_find_member(const struct cubex *profile, const char *name);
const struct cubex_type *cubex_find_type(const char *name);

#endif
