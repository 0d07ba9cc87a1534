// SPDX-License-Identifier: BSD-3-Clause
// Telling a live policy which threads wait for a GPU, as it happens.
#ifndef WATTIF_PROBE_CUDA_LIVE_WAITS_H
#define WATTIF_PROBE_CUDA_LIVE_WAITS_H

#include "probe/cuda/cupti.h"

// Does nothing in a run without a policy. If it fails, the policy takes spinning for work.
void live_waits_start(const struct cupti *cupti, const char *spool);

#endif
