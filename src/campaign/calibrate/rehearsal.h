// SPDX-License-Identifier: BSD-3-Clause
// What a machine predicts for the traffic that the calibration has timed.
#ifndef WATTIF_CAMPAIGN_CALIBRATE_REHEARSAL_H
#define WATTIF_CAMPAIGN_CALIBRATE_REHEARSAL_H

#include "campaign/calibrate/timings.h"
#include "network/machine.h"

// Replays it on two ranks, and gives the seconds for one message or one exchange.
wattif_status rehearse(const struct machine *machine, bool within_node, enum traffic traffic,
                       double bytes, double *seconds, wattif_error *err);

#endif
