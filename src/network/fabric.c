// SPDX-License-Identifier: BSD-3-Clause
// Works out the timing of each kind of link, and lays out the ports.
#include "network/fabric.h"

#include <stdlib.h>

enum { USUAL_BUFFER_BYTES = 64 << 10, MOST_BUFFER_PACKETS = 1 << 20, LEAST_WINDOW_PS = 1 << 16 };

static struct machine_cable cable_or(struct machine_cable given, struct machine_cable otherwise)
{
    return (struct machine_cable){
        quantity_or(given.bytes_per_s, otherwise.bytes_per_s),
        quantity_or(given.latency_s, otherwise.latency_s),
        quantity_or(given.buffer_bytes, otherwise.buffer_bytes),
    };
}

static struct machine_cable cable_of(const struct machine *machine, enum link_kind kind,
                                     bool is_direct)
{
    struct machine_cable local = machine->link.local;
    if (kind == LINK_LOCAL || kind == LINK_GLOBAL) {
        return kind == LINK_LOCAL ? local : cable_or(machine->link.global, local);
    }
    if (is_direct) {
        local.bytes_per_s = machine->topology.nodes_per_switch > 1 ? local.bytes_per_s : INFINITY;
        local.latency_s = 0;
    } else if (machine->conventions.latency_per_switch) {
        local.latency_s /= 2;
    }
    struct machine_cable cable = cable_or(machine->link.node, local);
    if (kind == LINK_FROM_NODE || !machine->conventions.free_ejection) {
        cable.bytes_per_s = MIN(cable.bytes_per_s, machine->node.injection_bytes_per_s);
    }
    return cable;
}

// Enough for the packets sent while a credit is on its way back.
static double usual_buffer_packets(const struct fabric *fabric, const struct link_class *class)
{
    double in_flight = class->ps_per_byte > 0
                           ? 2.0 * (double)class->latency_ps / (double)class->full_packet_ps
                       : class->latency_ps > 1 ? MOST_BUFFER_PACKETS
                                               : 0;
    return MAX(ceil(in_flight) + 4, floor((double)USUAL_BUFFER_BYTES / fabric->packet_bytes));
}

static wattif_status build_class(const struct machine *machine, struct fabric *fabric,
                                 enum link_kind kind, wattif_error *err)
{
    const struct machine_conventions *conventions = &machine->conventions;
    bool is_direct = topology_is_direct(&fabric->topology);
    bool joins_switches = kind == LINK_LOCAL || kind == LINK_GLOBAL;
    bool joins_places = joins_switches || !is_direct;
    struct machine_cable cable = cable_of(machine, kind, is_direct);
    struct link_class *class = &fabric->classes[kind];

    class->ps_per_byte = PS_PER_S / cable.bytes_per_s;
    ps_t full = ps_round((fabric->packet_bytes + fabric->header_bytes) * class->ps_per_byte);
    ps_t header = ps_round(fabric->header_bytes * class->ps_per_byte);
    class->full_packet_ps = MAX(full, 1);
    class->empty_packet_ps =
        conventions->full_empty_packets && joins_places ? class->full_packet_ps : MAX(header, 1);
    class->latency_ps = MAX(ps_from_seconds(cable.latency_s), joins_places);
    class->blocked_ps = conventions->latency_blocks_link && joins_switches ? class->latency_ps : 0;
    class->pads_packets = conventions->full_packets && joins_switches;
    if (joins_places) {
        fabric->lookahead_ps = MIN(fabric->lookahead_ps, class->latency_ps);
    }

    double packets = isnan(cable.buffer_bytes) ? usual_buffer_packets(fabric, class)
                                               : floor(cable.buffer_bytes / fabric->packet_bytes);
    uint32_t least = joins_switches ? fabric->topology.least_buffer_packets : 1;
    if (packets < least) {
        return error_set(err, WATTIF_EINPUT,
                         "a buffer of %s is too small: this network needs room for %u packet%s of "
                         "%s; raise the buffer or lower link.packet",
                         format_bytes(cable.buffer_bytes).text, least, plural(least),
                         format_bytes(fabric->packet_bytes).text);
    }
    double most = MIN(MOST_BUFFER_PACKETS,
                      (double)PS_LIMIT / 2 / (double)(class->full_packet_ps + class->blocked_ps));
    class->buffer_packets = (int32_t)MIN(packets, most);
    return WATTIF_OK;
}

void fabric_wire(struct fabric *fabric, const uint32_t *owners, uint32_t process)
{
    const struct topology *topology = &fabric->topology;
    for (uint32_t id = 0; id < topology->switches; id++) {
        for (uint32_t i = 0; (!owners || owners[id] == process) && i < topology->radix; i++) {
            struct port *port = &fabric->ports[id * topology->radix + i];
            struct wire wire = topology_wire(topology, id, i);
            port->kind = wire.kind;
            port->peer =
                wire.kind == LINK_TO_NODE
                    ? fabric_place_of_node(
                          fabric, topology_home(topology, id) * topology->nodes_per_switch + i)
                    : wire.peer;
        }
    }
    for (uint32_t node = 0; node < topology->nodes; node++) {
        uint32_t id = node / topology->nodes_per_switch;
        for (uint32_t i = 0; (!owners || owners[id] == process) && i < fabric->node_ports; i++) {
            struct port *port =
                &fabric->ports[fabric->first_node_port + node * fabric->node_ports + i];
            port->kind = LINK_FROM_NODE;
            port->peer = topology_switch_of(topology, node, fabric_rail_of_port(fabric, node, i));
        }
    }
}

wattif_status fabric_build(const struct machine *machine, uint32_t needed_nodes, struct fabric *out,
                           wattif_error *err)
{
    *out = (struct fabric){
        .packet_bytes = machine->link.packet_bytes,
        .header_bytes = (uint32_t)machine->link.header_bytes,
        .lookahead_ps = PS_LIMIT,
    };
    const struct topology *topology = &out->topology;
    wattif_status status = topology_build(&machine->topology, needed_nodes, &out->topology, err);
    if (status == WATTIF_OK && isnan(machine->link.local.bytes_per_s)) {
        return error_set(err, WATTIF_EINPUT,
                         "the machine has no link.bandwidth; add 'link: {bandwidth: 100Gbit/s}'");
    }

    for (enum link_kind kind = LINK_GLOBAL; status == WATTIF_OK && kind > LINK_NONE; kind--) {
        status = build_class(machine, out, kind, err);
    }
    if (status != WATTIF_OK) {
        return status;
    }
    out->cuts_through = machine->link.switching == SWITCHING_CUT_THROUGH;
    out->fills_own_rail = machine->conventions.own_rail_first;

    bool is_direct = topology_is_direct(topology);
    bool feeds_all = is_direct && machine->conventions.injection_per_link;
    out->node_ports = feeds_all                     ? topology->radix - topology->nodes_per_switch
                      : topology->has_card_per_rail ? 1
                                                    : topology->rails;
    out->places = topology->switches + (is_direct ? 0 : topology->nodes);
    out->first_node_port = topology->switches * topology->radix;
    uint64_t ports = out->first_node_port + (uint64_t)topology->nodes * out->node_ports;
    if (ports > TOPOLOGY_MOST_PORTS) {
        return error_set(err, WATTIF_EINPUT, "the network would have %s ports; the limit is %d",
                         format_count(ports).text, TOPOLOGY_MOST_PORTS);
    }
    out->port_count = (uint32_t)ports;
    out->ports = calloc(ports, sizeof *out->ports);
    return out->ports ? WATTIF_OK : error_no_memory(err);
}

ps_t fabric_window(const struct fabric *fabric)
{
    ps_t packet_ps = MAX(fabric->classes[LINK_LOCAL].full_packet_ps, LEAST_WINDOW_PS);
    return MIN(fabric->lookahead_ps, packet_ps);
}

void fabric_clear(struct fabric *fabric)
{
    topology_clear(&fabric->topology);
    free(fabric->ports);
    fabric->ports = NULL;
}

struct label fabric_name_sender(const struct fabric *fabric, uint32_t port)
{
    const struct topology *topology = &fabric->topology;
    if (port >= fabric->first_node_port) {
        return label_format("node %u", (port - fabric->first_node_port) / fabric->node_ports);
    }
    return topology->ops->name(topology, port / topology->radix);
}

struct label fabric_name_receiver(const struct fabric *fabric, uint32_t port)
{
    const struct topology *topology = &fabric->topology;
    if (fabric->ports[port].kind == LINK_TO_NODE) {
        uint32_t id = topology_home(topology, port / topology->radix);
        return label_format("node %u", id * topology->nodes_per_switch + port % topology->radix);
    }
    return topology->ops->name(topology, fabric->ports[port].peer);
}
