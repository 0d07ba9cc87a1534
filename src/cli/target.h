// SPDX-License-Identifier: BSD-3-Clause
// Keeps a command from writing its result over something precious.
#ifndef WATTIF_CLI_TARGET_H
#define WATTIF_CLI_TARGET_H

#include "base/error.h"

// Refuses the `path` that `flag` gave if it is the store, or the same file as `other`. Either
// may be NULL.
wattif_status target_check(const char *flag, const char *path, const char *other,
                           wattif_error *err);

#endif
