// SPDX-License-Identifier: BSD-3-Clause
// All of libwattif.
#ifndef WATTIF_WATTIF_H
#define WATTIF_WATTIF_H

#include <wattif/counters.h>
#include <wattif/policy.h>
#include <wattif/regions.h>
#include <wattif/replay.h>
#include <wattif/share.h>
#include <wattif/share_policy.h>
#include <wattif/status.h>
#include <wattif/version.h>

#endif
