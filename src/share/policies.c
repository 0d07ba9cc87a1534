// SPDX-License-Identifier: BSD-3-Clause
// The list of policies for sharing workers.
#include "share/policies.h"

const wattif_share_policy *const share_policies[] = {
    &share_finish,
    &share_energy,
    NULL,
};
