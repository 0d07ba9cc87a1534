// SPDX-License-Identifier: BSD-3-Clause
// The packet model at the nodes: parcels are cut into packets only as the links take them.
#include "network/packet_links.h"

bool injectors_open(struct packet_state *state)
{
    const struct network *network = state->network;
    const struct topology *topology = &state->fabric->topology;
    state->directions =
        topology_is_direct(topology) ? topology->radix - topology->nodes_per_switch : 1;
    state->queues = MIN(count_or(network->node->queues, network->cores), network->cores);
    size_t injectors = (size_t)topology->nodes * state->directions;
    size_t lanes = injectors * state->queues;
    state->lanes.items = lanes < UINT32_MAX ? calloc(lanes + 1, sizeof(struct lane)) : NULL;
    state->injectors = calloc(injectors, sizeof *state->injectors);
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
        injector->lanes = lane_index;
    } else {
        QUEUE_DROP_FIRST(state->lanes, injector->lanes);
    }
}

// A node with a link of its own sends as many packets as it has credits for.
static void feed_link(struct packet_state *state, uint32_t index, ps_t now)
{
    const struct fabric *fabric = state->fabric;
    struct injector *injector = &state->injectors[index];
    uint32_t port = fabric->first_node_port + index;
    uint32_t channel_index = port << state->channel_bits;
    struct channel *channel = &state->channels[channel_index];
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

    cut_packet(state, injector);
    uint32_t bytes = packet_bytes(injector->packet);
    ps_t duration = 0;
    ps_t start = fabric_enqueue(fabric, &fabric->ports[injector->port], bytes,
                                MAX(now, injector->ready_at), 0, &duration);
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
    parcel->to_slot = (uint16_t)(parcel->to_node % topology->nodes_per_switch);

    uint32_t node = parcel->from.node;
    uint32_t id = node / topology->nodes_per_switch;
    uint32_t direction = topology_is_direct(topology)
                             ? topology->ops->direction(topology, id, parcel->to_switch)
                             : 0;
    uint32_t index = node * state->directions + direction;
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
