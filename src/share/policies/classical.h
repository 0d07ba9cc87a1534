// SPDX-License-Identifier: BSD-3-Clause
// The policies that have the goals of those in StarPU's hypervisor.
#ifndef WATTIF_SHARE_POLICIES_CLASSICAL_H
#define WATTIF_SHARE_POLICIES_CLASSICAL_H

#include <wattif/share_policy.h>

extern const wattif_share_policy share_ispeed;
extern const wattif_share_policy share_idle;
extern const wattif_share_policy share_app_driven;
extern const wattif_share_policy share_gflops_rate;
extern const wattif_share_policy share_feft;
extern const wattif_share_policy share_teft;
extern const wattif_share_policy share_ispeed_lp;
extern const wattif_share_policy share_throughput;

#endif
