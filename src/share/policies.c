// SPDX-License-Identifier: BSD-3-Clause
// The list of policies for sharing workers.
#include "share/policies.h"

#include "share/policies/classical.h"

const wattif_share_policy *const share_policies[] = {
    &share_finish,     &share_energy,      &share_ispeed, &share_idle,
    &share_app_driven, &share_gflops_rate, &share_feft,   &share_teft,
    &share_ispeed_lp,  &share_throughput,  NULL,
};
