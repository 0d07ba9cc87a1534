// SPDX-License-Identifier: BSD-3-Clause
// The list of policies for sharing workers.
#include "share/policies.h"

const wattif_share_policy *const share_policies[] = {
#define SHARE_POLICY(name) &(name),
#include "share/policies/policies.def"
#undef SHARE_POLICY
    NULL,
};
