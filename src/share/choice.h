// SPDX-License-Identifier: BSD-3-Clause
// Finding a policy and its settings from "NAME:KEY=NUMBER,...".
#ifndef WATTIF_SHARE_CHOICE_H
#define WATTIF_SHARE_CHOICE_H

#include <wattif/share_policy.h>

// An empty `text` selects the default. `own` may be NULL, and comes before the built-in policies.
wattif_status share_choose(const char *text, const wattif_share_policy *const *own,
                           const wattif_share_policy **policy,
                           double settings[WATTIF_POLICY_SETTINGS], wattif_error *err);

#endif
