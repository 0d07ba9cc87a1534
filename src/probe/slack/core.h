// SPDX-License-Identifier: BSD-3-Clause
// The clock of the core that a rank is bound to. Times are of CLOCK_MONOTONIC.
#ifndef WATTIF_PROBE_SLACK_CORE_H
#define WATTIF_PROBE_SLACK_CORE_H

#include "probe/guest.h"

// Before MPI_Init, which another rank may leave long before this one.
void core_arrive(const struct guest *guest, bool is_wanted);
// After it, since some libraries bind their ranks there.
void core_open(bool is_concurrent);

// False if core_lower is likely to refuse.
bool core_may_be_lowered(void);

// Gives NULL, or as a literal the reason why it must not.
const char *core_lower(int64_t now_ns);

// False once something else has wanted the core. It is cheap enough for every poll.
bool core_may_stay_low(int64_t now_ns);
void core_raise(void);

#endif
