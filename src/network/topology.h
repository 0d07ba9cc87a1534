// SPDX-License-Identifier: BSD-3-Clause
// Topologies: how switches are wired, and how a packet finds its way among them.
#ifndef WATTIF_NETWORK_TOPOLOGY_H
#define WATTIF_NETWORK_TOPOLOGY_H

// Switches that have nodes come first, and node v is on port v % nodes_per_switch of switch
// v / nodes_per_switch. Routes are computed, unless files give them. Each further rail
// repeats the first one's switches, in the same order.

#include "base/clock.h"
#include "base/random.h"
#include "network/machine.h"

enum {
    TOPOLOGY_MOST_NODES = 1 << 24,
    TOPOLOGY_MOST_SLOTS = 1 << 11, // nodes on a switch
    TOPOLOGY_MOST_PORTS = 1 << 26,
};

enum link_kind { LINK_NONE, LINK_TO_NODE, LINK_FROM_NODE, LINK_LOCAL, LINK_GLOBAL, LINK_KINDS };

struct wire {
    enum link_kind kind;
    uint32_t peer; // a switch
};

// What a packet's header says of its way.
struct heading {
    uint32_t to_switch;
    // These start at 0 and belong to the topology. They have 24 and 8 bits.
    uint32_t via;
    uint32_t state;
};

struct hop {
    uint32_t port;
    uint16_t virtual_channel;
    // The packet joins a ring of channels, and must leave room for one more so that the ring
    // keeps moving: bubble flow control (Carrión, Beivide, Gregorio and Vallejo, 1997).
    bool enters_ring;
};

// One virtual channel of an output port.
struct channel {
    ps_t credit_at; // when a credit that has no event comes back; PS_NEVER if there is none
    int32_t room;   // packets it may still take
    int32_t load;   // packets it has taken, or that wait for it
    uint32_t waiting[2];
    uint32_t place;
    uint32_t kind;
};

// What a switch knows when it routes.
struct router {
    uint32_t id;
    uint32_t channel_bits;
    ps_t now;
    const struct channel *channels; // of its ports
    struct random *random;
};

static inline int32_t router_load(const struct router *router, uint32_t port)
{
    const struct channel *channel = &router->channels[port << router->channel_bits];
    int32_t load = 0;
    for (uint32_t i = 0; i < 1U << router->channel_bits; i++) {
        load += channel[i].load - (channel[i].credit_at <= router->now);
    }
    return load;
}

static inline bool router_has_room(const struct router *router, uint32_t port, uint32_t index)
{
    const struct channel *channel = &router->channels[(port << router->channel_bits) + index];
    return channel->room > 0 || channel->credit_at <= router->now;
}

struct drawing;
struct topology;

struct topology_ops {
    // Which of the topology.* settings it reads, besides those that all do.
    const char *keys;
    // Fills in `topology`, which comes with its nodes (the least it must have) and routing.
    wattif_status (*build)(const struct machine_topology *given, struct topology *topology,
                           wattif_error *err);
    // For ports that do not lead to a node.
    struct wire (*wire)(const struct topology *topology, uint32_t id, uint32_t port);
    // The next hop of a packet that is not yet at its last switch. `slot` is its node's there.
    struct hop (*route)(const struct topology *topology, const struct router *router,
                        struct heading *heading, uint32_t slot);
    // Where nodes are part of their switch: the port that static routing takes first. Else NULL.
    uint32_t (*direction)(const struct topology *topology, uint32_t from, uint32_t to);
    struct label (*name)(const struct topology *topology, uint32_t id);
    // Says where the switches lie; see drawing.h. NULL puts them on a circle.
    void (*draw)(const struct topology *topology, struct drawing *drawing);
    bool has_groups; // that global links join, unless it is too small for two
    bool has_progressive_routing;
};

struct topology {
    const struct topology_ops *ops;
    enum routing routing;
    bool always_weighs_loads; // even under static routing
    uint32_t nodes;
    uint32_t nodes_per_switch;
    uint32_t node_switches;
    uint32_t switches; // of all rails
    uint32_t rails;
    bool has_card_per_rail; // nodes are cards, and each run of `rails` of them is one host
    uint32_t radix;         // ports of the largest switch
    uint32_t groups;
    uint32_t virtual_channels;
    uint32_t least_buffer_packets;
    struct label summary;
    struct topology *rail; // one of them, if there are several
    uint16_t *routes;      // where they come from files
    void *shape;           // the kind's own, in one allocation
};

#define TOPOLOGY(constant, stem, spellings) extern const struct topology_ops stem##_topology;
#include "network/topologies/topologies.def"
#undef TOPOLOGY

// NULL for TOPOLOGY_UNSET.
const struct topology_ops *topology_ops_of(enum topology_kind kind);

// Where the settings leave the size open, it is made to hold `needed_nodes`. Otherwise it may
// hold fewer. The caller clears `out`, even after a failure.
wattif_status topology_build(const struct machine_topology *given, uint32_t needed_nodes,
                             struct topology *out, wattif_error *err);
void topology_clear(struct topology *topology);

// It visits every port.
uint64_t topology_cables(const struct topology *topology);

struct wire topology_wire(const struct topology *topology, uint32_t id, uint32_t port);

// For the kinds: sets these three, unless the network would be over the limits.
wattif_status topology_set_size(struct topology *topology, double node_switches, double switches,
                                double radix, wattif_error *err);

static inline bool topology_is_direct(const struct topology *topology)
{
    return topology->ops->direction != NULL;
}

static inline uint32_t topology_channel_bits(const struct topology *topology)
{
    uint32_t bits = 0;
    while (1U << bits < topology->virtual_channels) {
        bits++;
    }
    return bits;
}

// Whether all packets between two nodes go the same way.
static inline bool topology_has_fixed_routes(const struct topology *topology)
{
    return topology->routing == ROUTING_STATIC && !topology->always_weighs_loads &&
           topology->rails == 1;
}

// The switch, with no higher number, whose process this one must share.
static inline uint32_t topology_home(const struct topology *topology, uint32_t id)
{
    uint32_t id_in_rail = topology->rail ? id % topology->rail->switches : id;
    return id_in_rail < topology->node_switches ? id_in_rail : id;
}

// A node's switch on one rail.
static inline uint32_t topology_switch_of(const struct topology *topology, uint32_t node,
                                          uint32_t rail)
{
    return node / topology->nodes_per_switch + (rail ? rail * topology->rail->switches : 0);
}

// The port by which a message leaves its last switch. It reaches a host by the card on its own
// rail.
static inline uint32_t topology_slot(const struct topology *topology, uint32_t from_node,
                                     uint32_t to_node)
{
    uint32_t slot = to_node % topology->nodes_per_switch;
    return topology->has_card_per_rail ? slot - slot % topology->rails + from_node % topology->rails
                                       : slot;
}

#endif
