// SPDX-License-Identifier: BSD-3-Clause
// How a machine's speed and power go with its clock.
#include "network/machine_power.h"

// So that rounding does not cost a whole step where a clock fits exactly.
static const double NEARLY = 1 - 1e-7;

double machine_power_factor(const struct machine *machine, double hertz)
{
    return hertz > 0 ? pow(hertz / machine->node.nominal_hertz, machine->power.exponent) : 1;
}

bool machine_has_node_power(const struct machine *machine)
{
    return !isnan(machine->power.node_watts) || !isnan(machine->power.core_watts);
}

bool machine_has_network_power(const struct machine *machine)
{
    const struct machine_power *power = &machine->power;
    return !isnan(power->switch_watts) || !isnan(power->cable_watts) ||
           !isnan(power->nanojoules_per_byte);
}

double machine_slowest_hertz(const struct machine *machine, double stretch)
{
    const struct machine_node *node = &machine->node;
    const struct count_list *listed = &node->listed_megahertz;
    double share = node->clocked_share;
    double needed = share > 0 ? NEARLY * node->nominal_hertz * share / (stretch - 1 + share) : 0;
    double least = quantity_or(node->least_hertz, listed->count ? 0 : node->nominal_hertz / 2);
    double slowest = machine_hertz(machine);
    if (listed->count == 0) {
        double step = node->step_hertz;
        return fmin(slowest, ceil(fmax(needed, NEARLY * least) / step) * step);
    }
    for (uint32_t i = 0; i < listed->count; i++) {
        double hertz = 1e6 * listed->items[i];
        slowest = hertz >= fmax(needed, NEARLY * least) ? fmin(slowest, hertz) : slowest;
    }
    return slowest;
}

wattif_status machine_check_clock(const struct machine *machine, double hertz, wattif_error *err)
{
    if (isnan(machine->node.nominal_hertz)) {
        return error_set(err, WATTIF_EINPUT,
                         "another clock needs the one at which the workload was timed; give it as "
                         "in --set node.nominal_frequency=2.4GHz");
    }
    if (hertz < NEARLY * machine->node.least_hertz) {
        return error_set(err, WATTIF_EINPUT,
                         "a clock of %s is below node.min_frequency, which is %s; change either",
                         format_quantity(hertz, UNIT_HERTZ).text,
                         format_quantity(machine->node.least_hertz, UNIT_HERTZ).text);
    }
    return WATTIF_OK;
}

wattif_status machine_check_power(const struct machine *machine, wattif_error *err)
{
    if (!isnan(machine->power.waiting_watts) && isnan(machine->power.core_watts)) {
        return error_set(err, WATTIF_EINPUT,
                         "power.core_waiting is given without power.core; give both");
    }
    double hertz = machine_hertz(machine);
    return hertz > 0 ? machine_check_clock(machine, hertz, err) : WATTIF_OK;
}
