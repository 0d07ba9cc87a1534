// SPDX-License-Identifier: BSD-3-Clause
// The built-in policies for sharing workers.
#ifndef WATTIF_SHARE_POLICIES_H
#define WATTIF_SHARE_POLICIES_H

#include <wattif/share_policy.h>

extern const wattif_share_policy *const share_policies[]; // the default first; ends with NULL

#define SHARE_POLICY(name) extern const wattif_share_policy name;
#include "share/policies/policies.def"
#undef SHARE_POLICY

#endif
