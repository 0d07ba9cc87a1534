// SPDX-License-Identifier: BSD-3-Clause
// How a machine's speed and power go with its clock.
#ifndef WATTIF_NETWORK_MACHINE_POWER_H
#define WATTIF_NETWORK_MACHINE_POWER_H

#include "network/machine.h"

static inline double machine_hertz(const struct machine *machine)
{
    return quantity_or(machine->node.hertz, machine->node.nominal_hertz);
}

// How many times longer computing takes than at the nominal clock. Exactly 1 at that clock, and
// where it is unknown.
static inline double machine_stretch(const struct machine *machine, double hertz)
{
    const struct machine_node *node = &machine->node;
    return hertz > 0 ? 1 + node->clocked_share * (node->nominal_hertz / hertz - 1) : 1;
}

// The same for a core's power.
double machine_power_factor(const struct machine *machine, double hertz);

bool machine_has_node_power(const struct machine *machine);
bool machine_has_network_power(const struct machine *machine);

// The lowest of its clocks at which computing takes at most `stretch` times its nominal time, but
// no higher than machine_hertz.
double machine_slowest_hertz(const struct machine *machine, double stretch);

// Whether the machine can say what a clock does, and reaches down to it.
wattif_status machine_check_clock(const struct machine *machine, double hertz, wattif_error *err);
// Whether its settings of clocks and power agree with each other.
wattif_status machine_check_power(const struct machine *machine, wattif_error *err);

#endif
