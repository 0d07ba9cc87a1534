// SPDX-License-Identifier: BSD-3-Clause
// A live policy at work on one host.
#ifndef WATTIF_ENERGY_PILOT_H
#define WATTIF_ENERGY_PILOT_H

#include "energy/panel.h"
#include "record/orders.h"
#include "record/run.h"

struct pilot;

// Whether there is such a policy, and it can be loaded. It does not look at the machine.
wattif_status pilot_check(const char *policy, wattif_error *err);

// Before the program starts. `node` and `panel` must outlive it. `spool` is "" without a probe.
wattif_status pilot_start(const struct energy_orders *orders, const char *spool,
                          const struct node *node, struct panel *panel, struct pilot **out,
                          wattif_error *err);

// Gives the seconds until it should be called again.
double pilot_tick(struct pilot *pilot);

// Adds its decisions to `piece`, under this host, and frees it. The panel puts the knobs back.
void pilot_finish(struct pilot *pilot, struct run *piece);

#endif
