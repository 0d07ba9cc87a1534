// SPDX-License-Identifier: BSD-3-Clause
// The registry of topologies, and what they all share.
#include "network/topology.h"

#include <stdlib.h>
#include <string.h>

#include "network/rails.h"

// Rounded up to a power of two for each port, they must still fit in an event's key.
enum { MOST_CHANNELS = 1 << 27 };

static const struct topology_ops *const topologies[] = {
#define TOPOLOGY(constant, stem, spellings) [TOPOLOGY_##constant] = &stem##_topology,
#include "network/topologies/topologies.def"
#undef TOPOLOGY
};

const struct topology_ops *topology_ops_of(enum topology_kind kind)
{
    return topologies[kind];
}

static wattif_status check_keys(const struct machine_topology *given, wattif_error *err)
{
    static const char section[] = "topology.";
    const struct machine machine = {.topology = *given};
    for (size_t i = 0; i < machine_settings.count; i++) {
        const struct setting *setting = &machine_settings.rows[i];
        if (!text_starts_with(setting->key, section) || setting_is_auto(setting, &machine)) {
            continue;
        }
        const char *key = setting->key + strlen(section);
        const char *own_keys = topologies[given->kind]->keys;
        if (!text_has_word("kind routing nodes nodes_per_switch rails card_per_rail", key) &&
            !text_has_word(own_keys, key)) {
            return error_set(
                err, WATTIF_EINPUT,
                "%s does not apply to this kind of topology, whose own settings are: %s",
                setting->key, own_keys);
        }
    }
    return WATTIF_OK;
}

wattif_status topology_set_size(struct topology *topology, double node_switches, double switches,
                                double radix, wattif_error *err)
{
    double nodes = node_switches * topology->nodes_per_switch;
    if (nodes > TOPOLOGY_MOST_NODES || switches * radix > TOPOLOGY_MOST_PORTS) {
        return error_set(
            err, WATTIF_EINPUT,
            "the network would have %.0f nodes and %.0f ports; the limits are %d and %d", nodes,
            switches * radix, TOPOLOGY_MOST_NODES, TOPOLOGY_MOST_PORTS);
    }
    if (switches * radix * topology->virtual_channels > MOST_CHANNELS) {
        return error_set(err, WATTIF_EINPUT,
                         "the network would have %u virtual channels on each of %.0f ports; the "
                         "limit is %d in all",
                         topology->virtual_channels, switches * radix, MOST_CHANNELS);
    }
    topology->node_switches = (uint32_t)node_switches;
    topology->switches = (uint32_t)switches;
    topology->radix = (uint32_t)radix;
    return WATTIF_OK;
}

struct wire topology_wire(const struct topology *topology, uint32_t id, uint32_t port)
{
    uint32_t home = topology_home(topology, id);
    if (home < topology->node_switches && port < topology->nodes_per_switch) {
        bool has_node = home * topology->nodes_per_switch + port < topology->nodes &&
                        (!topology->has_card_per_rail ||
                         port % topology->rails == id / topology->rail->switches);
        return (struct wire){has_node ? LINK_TO_NODE : LINK_NONE, id};
    }
    return topology->ops->wire(topology, id, port);
}

// A cable carries both directions. Nodes that are part of their switch need none.
uint64_t topology_cables(const struct topology *topology)
{
    if (topology->rails > 1) {
        return topology->rails * topology_cables(topology->rail);
    }
    uint64_t ends = 0;
    for (uint32_t id = 0; id < topology->switches; id++) {
        for (uint32_t port = 0; port < topology->radix; port++) {
            ends += topology_wire(topology, id, port).kind >= LINK_LOCAL;
        }
    }
    return ends / 2 + (topology_is_direct(topology) ? 0 : topology->nodes);
}

wattif_status topology_build(const struct machine_topology *given, uint32_t needed_nodes,
                             struct topology *out, wattif_error *err)
{
    *out = (struct topology){0};
    if (given->kind == TOPOLOGY_UNSET) {
        return error_set(err, WATTIF_EINPUT,
                         "the machine has no topology.kind; add 'topology: {kind: fattree}'");
    }
    if (given->rails > 1) {
        return rails_build(given, needed_nodes, out, err);
    }
    const struct topology_ops *ops = topologies[given->kind];
    enum routing usual_routing = ops->direction ? ROUTING_STATIC : ROUTING_ADAPTIVE;
    *out = (struct topology){
        .ops = ops,
        .routing = given->routing == ROUTING_AUTO ? usual_routing : given->routing,
        .nodes = count_or(given->nodes, MAX(needed_nodes, 1)),
        .nodes_per_switch = count_or(given->nodes_per_switch, ops->direction ? 1 : 16),
        .rails = 1,
        .groups = 1,
        .virtual_channels = 1,
        .least_buffer_packets = 1,
    };
    if (out->routing == ROUTING_PROGRESSIVE && !ops->has_progressive_routing) {
        return error_set(
            err, WATTIF_EINPUT,
            "topology.routing: only a dragonfly has progressive routing; use adaptive");
    }
    wattif_status status = check_keys(given, err);
    if (status == WATTIF_OK) {
        status = ops->build(given, out, err);
    }
    // Only now are the virtual channels known.
    if (status == WATTIF_OK) {
        status = topology_set_size(out, out->node_switches, out->switches, out->radix, err);
    }
    if (status != WATTIF_OK) {
        return status;
    }
    uint32_t places = out->node_switches * out->nodes_per_switch;
    if (given->nodes > places) {
        return error_set(err, WATTIF_EINPUT, "topology.nodes is %u, but a %s has room for %u",
                         given->nodes, out->summary.text, places);
    }
    out->nodes = count_or(given->nodes, places);
    return WATTIF_OK;
}

void topology_clear(struct topology *topology)
{
    if (topology->rail) {
        topology_clear(topology->rail);
    }
    free(topology->rail);
    free(topology->shape);
    free(topology->routes);
    topology->rail = NULL;
    topology->shape = NULL;
    topology->routes = NULL;
}
