// SPDX-License-Identifier: BSD-3-Clause
// The monitor that a rank keeps on a host where no wattif runs.
#ifndef WATTIF_PROBE_WATCHER_H
#define WATTIF_PROBE_WATCHER_H

#include "probe/guest.h"

// Starts it, unless another process sees to this host, and waits for its first sample. Counters
// that are open would count it too. Returns 0, or the errno for which the host goes unwatched.
int watcher_start(const struct guest *guest);

// Has it finish, and waits a little for that. Without this, it finishes when the process dies.
void watcher_stop(void);

#endif
