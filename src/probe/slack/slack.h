// SPDX-License-Identifier: BSD-3-Clause
// The slack policy inside a rank: it spends long waits asleep, or at a low clock.
#ifndef WATTIF_PROBE_SLACK_SLACK_H
#define WATTIF_PROBE_SLACK_SLACK_H

#include "probe/calls.h"

// The functions for the wrappers to call: the library's own, unless the policy is ordered.
const any_function *slack_attach(const struct handover *handover);

// Adds nothing unless it is.
void slack_report(struct run *piece, struct scope scope);

#endif
