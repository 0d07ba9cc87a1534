// SPDX-License-Identifier: BSD-3-Clause
// Reads CODES' fat tree.
#include "network/codes_reading.h"

#include <unistd.h>

static void read_fattree_shape(struct codes_reading *reading)
{
    uint32_t levels = codes_count(reading, "num_levels", REQUIRED);
    uint32_t leaves = codes_count(reading, "switch_count", REQUIRED);
    uint32_t radix = codes_count(reading, "switch_radix", REQUIRED);
    double taper = codes_number(reading, "tapering", 1);
    codes_set(reading, "tapering", "topology.taper", "%.15g", taper);
    if (reading->status != WATTIF_OK) {
        return;
    }
    uint32_t uplinks = (uint32_t)(radix / (taper + 1));
    uint32_t nodes = (uint32_t)(taper * uplinks);
    codes_expect(reading, "repetitions", leaves, "switch_count");
    const struct machine_topology *topology = &reading->machine->topology;
    uint32_t cards = topology->has_card_per_rail ? nodes * topology->rails : nodes;
    codes_expect(reading, "modelnet_fattree", cards,
                 "the cards on a leaf of this radix, tapering and ft_type");
    codes_expect(reading, "fattree_switch", (double)levels * topology->rails,
                 "num_levels times num_rails");
    codes_set(reading, "switch_radix", "topology.nodes_per_switch", "%u", cards);
    codes_set(reading, "switch_count", "topology.nodes", "%.0f", (double)leaves * cards);
    reading->machine->topology.levels = levels;
    uint32_t pod = MAX(radix / 2, 1);
    if (levels == 2) {
        uint32_t spines = MAX((uint32_t)(leaves / (taper + 1)), 1);
        if (leaves > pod) {
            codes_refuse(reading, "switch_count", "two levels of radix %u hold %u leaves at most",
                         radix, pod);
        }
        codes_set(reading, "switch_count", "topology.spines", "%u", spines);
        codes_set(reading, "tapering", "topology.taper", "%.15g", nodes / (2.0 * spines));
    } else if (levels == 3) {
        if (leaves % pod != 0 || leaves / pod > radix) {
            codes_refuse(reading, "switch_count", "%u leaves are not up to %u whole pods of %u",
                         leaves, radix, pod);
        }
        codes_set(reading, "switch_radix", "topology.group_size", "%u", pod);
        codes_set(reading, "switch_radix", "topology.spines", "%u", uplinks);
        codes_set(reading, "tapering", "topology.taper", "%.15g", (double)nodes / MAX(uplinks, 1));
    } else {
        codes_refuse(reading, "num_levels", "it must be 2 or 3");
    }
}

// Types 0 and 1 both give a card a port on each rail.
static void read_rails(struct codes_reading *reading)
{
    struct machine *machine = reading->machine;
    codes_copy(reading, "num_rails", "topology.rails", 1, "");
    double type = codes_number(reading, "ft_type", 0);
    if (type != 0 && type != 1 && type != 2) {
        codes_refuse(reading, "ft_type", "it must be 0, 1 or 2");
    }
    machine->topology.has_card_per_rail = type == 2;
    codes_set(reading, "rail_select", "node.rail_select", "%s",
              codes_word(reading, "rail_select", "dedicated"));
    codes_copy(reading, "rail_select_limit", "node.rail_limit", 32768, "B");
    if (machine->topology.rails == 1) {
        codes_note_idle(reading, "ft_type");
    }
    bool has_choice = machine->topology.rails > 1 && !machine->topology.has_card_per_rail;
    if (!has_choice) {
        codes_note_idle(reading, "rail_select");
    }
    if (!has_choice || machine->node.rail_select == RAIL_DEDICATED) {
        codes_note_idle(reading, "rail_select_limit");
    }
}

static void read_routing(struct codes_reading *reading)
{
    struct machine_topology *topology = &reading->machine->topology;
    codes_set(reading, "routing", "topology.routing", "%s",
              codes_word(reading, "routing", "adaptive"));
    codes_note_idle(reading, "dot_file");
    const char *folder = codes_word(reading, "routing_folder", "");
    if (topology->routing != ROUTING_STATIC || !*folder) {
        codes_note_idle(reading, "routing_folder");
        return;
    }
    // TraceR looks in the working folder.
    codes_set(reading, "routing_folder", "topology.tables", "%s", folder);
    if (access(topology->tables, F_OK) != 0 &&
        (!machine_anchor_path(reading->origin, topology->tables) ||
         access(topology->tables, F_OK) != 0)) {
        codes_refuse(reading, "routing_folder",
                     "there is no folder '%s' here or beside this file; without this key, static "
                     "routes are computed",
                     folder);
    }
}

void codes_read_fattree(struct codes_reading *reading)
{
    read_rails(reading);
    read_fattree_shape(reading);
    read_routing(reading);
    double buffer = 8.0 * codes_count(reading, "packet_size", 512);
    codes_copy(reading, "link_bandwidth", "link.bandwidth", 5, "GB/s");
    codes_copy(reading, "cn_bandwidth", "node.injection", 5, "GB/s");
    codes_copy(reading, "vc_size", "link.buffer", buffer, "B");
    codes_copy(reading, "cn_vc_size", "link.node_buffer", buffer, "B");
}
