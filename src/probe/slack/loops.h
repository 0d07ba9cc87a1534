// SPDX-License-Identifier: BSD-3-Clause
// Blocking calls as loops of tests, for a library whose own loop cannot be hooked.
#ifndef WATTIF_PROBE_SLACK_LOOPS_H
#define WATTIF_PROBE_SLACK_LOOPS_H

#include "probe/calls.h"

// Replaces those of `calls` that it can. `real` must last.
void loops_install(const any_function *real, any_function calls[CALL_COUNT]);

#endif
