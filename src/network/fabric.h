// SPDX-License-Identifier: BSD-3-Clause
// A machine's network as it is built: every link, with its timing and what it has carried.
#ifndef WATTIF_NETWORK_FABRIC_H
#define WATTIF_NETWORK_FABRIC_H

#include "base/array.h"
#include "network/topology.h"

// The timing that all links of one kind share.
struct link_class {
    double ps_per_byte; // 0 if it is unlimited
    ps_t full_packet_ps;
    ps_t empty_packet_ps;
    ps_t latency_ps;
    ps_t blocked_ps; // the link stays busy this long after each packet
    int32_t buffer_packets;
    bool pads_packets;
};

// One direction of a link, at the end where it is sent.
struct port {
    ps_t free_at;
    ps_t busy_ps;
    uint64_t bytes;
    uint32_t peer; // the place at the other end
    uint32_t kind; // enum link_kind
};

// Events happen at places: the switches, then the nodes, unless those are part of their switch.
struct fabric {
    struct topology topology;
    struct link_class classes[LINK_KINDS];
    uint32_t packet_bytes;
    uint32_t header_bytes;
    bool cuts_through;
    bool fills_own_rail;
    ps_t lookahead_ps; // the least latency between two places
    uint32_t places;

    // `radix` for each switch, then `node_ports` for each node.
    struct port *ports;
    uint32_t port_count;
    uint32_t first_node_port;
    uint32_t node_ports;
};

// The caller clears `out`, even after a failure.
wattif_status fabric_build(const struct machine *machine, uint32_t needed_nodes, struct fabric *out,
                           wattif_error *err);
void fabric_clear(struct fabric *fabric);

// Fills in the ports of one process's places, or of all if `owners` is NULL. Ports that are never
// filled in take no memory.
void fabric_wire(struct fabric *fabric, const uint32_t *owners, uint32_t process);

// How long the calendar's windows should be: at most the lookahead, and short enough that
// a place has few events in one.
ps_t fabric_window(const struct fabric *fabric);

// The two ends of a port's link, such as "leaf 3" and "node 50".
struct label fabric_name_sender(const struct fabric *fabric, uint32_t port);
struct label fabric_name_receiver(const struct fabric *fabric, uint32_t port);

static inline uint32_t fabric_place_of_node(const struct fabric *fabric, uint32_t node)
{
    const struct topology *topology = &fabric->topology;
    return topology_is_direct(topology) ? node / topology->nodes_per_switch
                                        : topology->switches + node;
}

// The rail that one of a node's ports leads to.
static inline uint32_t fabric_rail_of_port(const struct fabric *fabric, uint32_t node, uint32_t way)
{
    const struct topology *topology = &fabric->topology;
    return topology->rails == 1 ? 0 : topology->has_card_per_rail ? node % topology->rails : way;
}

// At least 1, so that the packets of a link keep their order.
static inline ps_t fabric_packet_time(const struct fabric *fabric, const struct link_class *class,
                                      uint32_t bytes)
{
    if (bytes == fabric->packet_bytes || class->pads_packets) {
        return class->full_packet_ps;
    }
    ps_t time = (ps_t)((bytes + fabric->header_bytes) * class->ps_per_byte + 0.5);
    return bytes == 0 ? class->empty_packet_ps : MAX(time, 1);
}

// Queues a packet whose head is at the port at `head_at`, and its tail at `tail_at`.
// Returns when it starts to leave, and gives how long that takes.
static inline ps_t fabric_enqueue(const struct fabric *fabric, struct port *port, uint32_t bytes,
                                  ps_t head_at, ps_t tail_at, ps_t *duration)
{
    const struct link_class *class = &fabric->classes[port->kind];
    *duration = fabric_packet_time(fabric, class, bytes);
    ps_t ready_at = MAX(head_at, tail_at - *duration);
    ps_t start = MAX(ready_at, port->free_at);
    port->free_at = start + *duration + class->blocked_ps;
    port->busy_ps += *duration + class->blocked_ps;
    port->bytes += bytes;
    return start;
}

#endif
