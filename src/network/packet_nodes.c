// SPDX-License-Identifier: BSD-3-Clause
// The packet model at the nodes: parcels are cut into packets only as the links take them.
#include "network/packet_links.h"

bool injectors_open(struct packet_state *state)
{
    const struct network *network = state->network;
    const struct topology *topology = &state->fabric->topology;
    state->directions = topology_is_direct(topology) ? topology->radix - topology->nodes_per_switch
                                                     : state->fabric->node_ports;
    state->spreads = topology->rails > 1 && !topology->has_card_per_rail &&
                     network->node->rail_select == RAIL_ADAPTIVE;
    state->queues = network_queues(network);
    size_t injectors = (size_t)topology->nodes * state->directions;
    size_t lanes = injectors * state->queues;
    state->lanes.items = lanes < UINT32_MAX ? calloc(lanes + 1, sizeof(struct lane)) : NULL;
    state->injectors = lines_allocate(injectors, sizeof *state->injectors);
    return state->lanes.items && state->injectors;
}

// Cuts the next packet from the first lane, and gives the next lane its turn.
HOT void cut_packet(struct packet_state *state, struct injector *injector)
{
    if (injector->repeats > 0) {
        injector->repeats--;
        return;
    }
    struct network *network = state->network;
    uint32_t lane_index = QUEUE_FIRST(state->lanes, injector->lanes);
    struct lane *lane = &state->lanes.items[lane_index];
    uint32_t index = QUEUE_FIRST(network->parcels, lane->parcels);
    struct parcel *parcel = &network->parcels.items[index];

    uint32_t bytes = (uint32_t)MIN(parcel->unsent, state->fabric->packet_bytes);
    injector->packet = (struct packet){parcel->name, parcel->to_switch, 0,
                                       bytes * TOPOLOGY_MOST_SLOTS + parcel->to_slot};
    injector->ready_at = parcel->ready_at;
    injector->channel = 0;
    parcel->unsent -= bytes;
    injector->ended_parcel = parcel->unsent == 0 ? index : POOL_NONE;
    if (!injector->ended_parcel && state->routes_are_fixed) {
        injector->packet.parcel = 0;
    }
    if (injector->ended_parcel) {
        QUEUE_DROP_FIRST(network->parcels, lane->parcels);
    } else if (network->node->scheduler == SCHEDULER_ROUND_ROBIN) {
        lane->parcels = index;
    } else if (state->queues == 1) {
        // Nothing can come between this parcel's packets, so all but the last are cut at once.
        injector->repeats = (uint32_t)MIN((parcel->unsent - 1) / bytes, UINT32_MAX);
        parcel->unsent -= (uint64_t)injector->repeats * bytes;
    }
    if (lane->parcels) {
        bool keeps_turn =
            network->node->scheduler == SCHEDULER_FCFS_FULL && !injector->ended_parcel;
        injector->lanes = keeps_turn ? injector->lanes : lane_index;
    } else {
        QUEUE_DROP_FIRST(state->lanes, injector->lanes);
    }
}

// Of a node's ports with a credit, the one that is free first; 0 if there is none. A parcel that
// does not spread has only its injector's own.
static uint32_t open_port(struct packet_state *state, uint32_t index, bool spreads, ps_t now)
{
    const struct fabric *fabric = state->fabric;
    uint32_t rails = state->directions;
    uint32_t best = 0;
    ps_t earliest = PS_NEVER;
    for (uint32_t i = 0; i < (spreads ? rails : 1); i++) {
        uint32_t port = fabric->first_node_port + index - index % rails + (index + i) % rails;
        struct channel *channel = &state->channels[port << state->channel_bits];
        channel_collect(channel, now);
        ps_t free_at = fabric->fills_own_rail ? now : MAX(fabric->ports[port].free_at, now);
        if (channel->room > 0 && free_at < earliest) {
            best = port;
            earliest = free_at;
        }
    }
    return best;
}

// Sends packets until the next has no rail with a credit. False if it is not made yet: packets
// are made no faster for having more rails to go to.
static bool feed_rails(struct packet_state *state, uint32_t index, ps_t now)
{
    struct network *network = state->network;
    const struct fabric *fabric = state->fabric;
    struct injector *injector = &state->injectors[index];
    while (injector->lanes) {
        if (injector->tail_at > now) {
            return false;
        }
        const struct lane *lane = &state->lanes.items[QUEUE_FIRST(state->lanes, injector->lanes)];
        const struct parcel *parcel =
            &network->parcels.items[QUEUE_FIRST(network->parcels, lane->parcels)];
        uint32_t port = open_port(state, index, network_spreads(network, parcel), now);
        if (!port) {
            break;
        }
        cut_packet(state, injector);
        struct packet packet = injector->packet;
        packet.to_switch = topology_switch_of(&fabric->topology, parcel->to_node,
                                              (port - fabric->first_node_port) % state->directions);
        ps_t made_at = MAX(now, injector->ready_at);
        injector->tail_at = ps_add(
            made_at, ps_from_seconds(packet_bytes(packet) / network->node->injection_bytes_per_s));
        state->channels[port << state->channel_bits].load++;
        ps_t start = channel_send(state, port << state->channel_bits, packet, made_at, 0);
        if (injector->ended_parcel) {
            network_report_sent(network, injector->ended_parcel, start);
        }
    }
    return true;
}

// A node with a link of its own sends as many packets as it has credits for.
static void feed_link(struct packet_state *state, uint32_t index, ps_t now)
{
    const struct fabric *fabric = state->fabric;
    struct injector *injector = &state->injectors[index];
    uint32_t port = fabric->first_node_port + index;
    uint32_t channel_index = port << state->channel_bits;
    struct channel *channel = &state->channels[channel_index];
    if (state->spreads && !feed_rails(state, index, now)) {
        injector->is_busy = true;
        injector_sleep(state, index, channel->place, injector->tail_at);
        return;
    }
    channel_collect(channel, now);
    while (injector->lanes && channel->room > 0) {
        cut_packet(state, injector);
        channel->load++;
        ps_t start =
            channel_send(state, channel_index, injector->packet, MAX(now, injector->ready_at), 0);
        if (injector->ended_parcel) {
            network_report_sent(state->network, injector->ended_parcel, start);
        }
    }
    // A port with packets in hand has no use for a credit before it runs out of them.
    ps_t idle_at = fabric->ports[port].free_at;
    bool sleeps = idle_at - now > 2 * fabric->classes[LINK_FROM_NODE].full_packet_ps;
    injector->is_busy = injector->lanes != POOL_NONE;
    channel->waiting[0] = injector->is_busy && !sleeps;
    if (channel->waiting[0]) {
        channel_await(state, channel_index);
    } else if (injector->is_busy) {
        injector_sleep(state, index, channel->place, idle_at);
    }
}

// Moves the next packet from the node's memory to its switch.
HOT void stage_packet(struct packet_state *state, struct injector *injector, ps_t now)
{
    const struct fabric *fabric = state->fabric;

    const struct link_class *class = &fabric->classes[LINK_FROM_NODE];
    // A port that no other direction can hold up is left alone until a run of repeats is over.
    bool is_own = fabric->node_ports > 1 || class->ps_per_byte == 0;
    ps_t start = MAX(now, injector->tail_at);
    ps_t duration = class->full_packet_ps;
    bool is_repeat = injector->repeats > 0;
    cut_packet(state, injector);
    uint32_t bytes = packet_bytes(injector->packet);
    if (!is_repeat || !is_own) {
        struct port *port = &fabric->ports[injector->port];
        start = fabric_enqueue(fabric, port, bytes, MAX(start, injector->ready_at), 0, &duration);
        port->bytes += is_own ? (uint64_t)injector->repeats * bytes : 0;
        port->busy_ps += is_own ? injector->repeats * duration : 0;
    }
    injector->tail_at = start + duration;
    ps_t overlap =
        fabric->cuts_through ? fabric_packet_time(fabric, &fabric->classes[LINK_LOCAL], bytes) : 0;
    injector->ready_at = MAX(injector->tail_at - overlap, start + 1);
    injector->is_busy = true;
}

// The channel that the staged packet would take now. A static route is kept for its repeats.
HOT uint32_t route_staged(struct packet_state *state, struct injector *injector, ps_t now,
                          struct packet *packet)
{
    if (injector->channel) {
        return injector->channel - 1;
    }
    uint32_t channel = switch_route(state, injector->place, now, packet, &injector->enters_ring);
    if (state->routes_are_fixed) {
        injector->channel = channel + 1;
        injector->packet.way = packet->way;
    }
    return channel;
}

// A node that is part of its switch takes a port only when that is idle, so that packets passing
// through go first.
static void feed_switch(struct packet_state *state, uint32_t index, ps_t now)
{
    struct injector *injector = &state->injectors[index];
    while (injector->is_busy || injector->lanes) {
        if (!injector->is_busy) {
            stage_packet(state, injector, now);
        }
        struct packet packet = injector->packet;
        bool is_local = packet.to_switch == injector->place;
        uint32_t channel = is_local ? 0 : route_staged(state, injector, now, &packet);
        ps_t free_at = is_local ? 0 : state->fabric->ports[channel >> state->channel_bits].free_at;
        if (MAX(injector->ready_at, free_at) > now) {
            injector_sleep(state, index, injector->place, MAX(injector->ready_at, free_at));
            return;
        }
        if (!is_local && !channel_admits(&state->channels[channel], injector->enters_ring, now)) {
            channel_hold(state, channel, injector->enters_ring, packet, FROM_INJECTOR | index, now);
            return;
        }
        if (injector->ended_parcel) {
            network_report_sent(state->network, injector->ended_parcel, now);
        }
        if (is_local) {
            switch_eject(state, packet, now, injector->tail_at);
        } else {
            channel_send(state, channel, packet, now, now);
        }
        injector->is_busy = false;
    }
}

void injector_run(struct packet_state *state, uint32_t index, ps_t now)
{
    if (topology_is_direct(&state->fabric->topology)) {
        feed_switch(state, index, now);
    } else {
        feed_link(state, index, now);
    }
}

void injector_take(struct network *network, uint32_t parcel_index, ps_t now)
{
    struct packet_state *state = network->state;
    const struct fabric *fabric = state->fabric;
    const struct topology *topology = &fabric->topology;
    struct parcel *parcel = &network->parcels.items[parcel_index];

    if (topology_is_direct(topology)) {
        parcel->ready_at += fabric->classes[LINK_FROM_NODE].latency_ps;
    }
    parcel->to_switch = parcel->to_node / topology->nodes_per_switch;
    parcel->to_slot = (uint16_t)topology_slot(topology, parcel->from.node, parcel->to_node);

    uint32_t node = parcel->from.node;
    uint32_t id = node / topology->nodes_per_switch;
    uint32_t direction = topology_is_direct(topology)
                             ? topology->ops->direction(topology, id, parcel->to_switch)
                             : 0;
    uint32_t index = node * state->directions + direction;
    if (topology->rails > 1) {
        index =
            network_first_port(network, parcel, 0, &parcel->to_switch) - fabric->first_node_port;
    }
    struct injector *injector = &state->injectors[index];
    injector->place = id;
    injector->port = fabric->first_node_port + (fabric->node_ports > 1 ? index : node);

    uint32_t lane_index =
        1 + index * state->queues + parcel->from.core * state->queues / network->cores;
    struct lane *lane = &state->lanes.items[lane_index];
    if (!lane->parcels) {
        QUEUE_APPEND(state->lanes, injector->lanes, lane_index);
    }
    QUEUE_APPEND(network->parcels, lane->parcels, parcel_index);
    if (!injector->is_busy) {
        injector_run(state, index, now);
    }
}
