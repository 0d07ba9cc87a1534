// SPDX-License-Identifier: BSD-3-Clause
// Things that are named with their options in one word: NAME:KEY=VALUE,KEY=VALUE.
#ifndef WATTIF_BASE_OPTIONS_H
#define WATTIF_BASE_OPTIONS_H

#include "base/settings.h"

// What comes before the colon.
struct label options_name(const char *word);

// Resets `object` and assigns what follows the colon. Only the rows of `table` that `keys` lists,
// with spaces between them, may be given. Commas inside brackets belong to a value.
wattif_status options_parse(const struct settings *table, const char *keys, const char *word,
                            void *object, wattif_error *err);

#endif
