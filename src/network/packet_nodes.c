// SPDX-License-Identifier: BSD-3-Clause
// The packet model at the nodes: parcels are cut into packets only as the link takes them.
#include "network/packet_links.h"

bool injectors_open(struct packet_state *state)
{
    const struct network *network = state->network;
    const struct topology *topology = &state->fabric->topology;
    uint32_t ways = topology->radix - topology->nodes_per_switch;
    bool by_direction = state->fabric->node_ports > 1 || !network->node->queues;
    state->directions = topology_is_direct(topology) && by_direction ? ways : 1;
    state->queues = MIN(count_or(network->node->queues, network->cores), network->cores);
    size_t lanes = (size_t)topology->nodes * state->queues * state->directions;
    state->lanes.items = lanes < UINT32_MAX ? calloc(lanes + 1, sizeof(struct lane)) : NULL;
    state->injectors =
        calloc((size_t)topology->nodes * state->fabric->node_ports, sizeof *state->injectors);
    return state->lanes.items && state->injectors;
}

// Sends the next packet of the first lane, and gives the next lane its turn.
static void inject_packet(struct packet_state *state, struct injector *injector, uint32_t channel,
                          ps_t now)
{
    struct network *network = state->network;
    uint32_t lane_index = QUEUE_FIRST(state->lanes, injector->lanes);
    struct lane *lane = &state->lanes.items[lane_index];
    uint32_t index = QUEUE_FIRST(network->parcels, lane->parcels);
    struct parcel *parcel = &network->parcels.items[index];

    uint32_t slots = state->fabric->topology.nodes_per_switch;
    uint32_t bytes = (uint32_t)MIN(parcel->unsent, state->fabric->packet_bytes);
    struct packet packet = {index, {parcel->to_node / slots, 0, 0}, bytes, parcel->to_node % slots};
    state->channels[channel].load++;
    ps_t start = channel_send(state, channel, packet, MAX(now, parcel->ready_at));
    parcel->unsent -= bytes;
    if (parcel->unsent == 0) {
        QUEUE_DROP_FIRST(network->parcels, lane->parcels);
        network_report_sent(network, index, start);
    } else if (network->node->scheduler == SCHEDULER_ROUND_ROBIN) {
        lane->parcels = index;
    }
    if (lane->parcels) {
        injector->lanes = lane_index;
    } else {
        QUEUE_DROP_FIRST(state->lanes, injector->lanes);
    }
}

void injector_run(struct packet_state *state, uint32_t port_index, ps_t now)
{
    const struct fabric *fabric = state->fabric;
    struct injector *injector = &state->injectors[port_index - fabric->first_node_port];
    uint32_t index = port_index << state->channel_bits;
    struct channel *channel = &state->channels[index];
    channel_collect(channel, now);
    while (injector->lanes && channel->room > 0) {
        inject_packet(state, injector, index, now);
    }
    // A port with packets in hand has no use for a credit before it runs out of them.
    ps_t idle_at = fabric->ports[port_index].free_at;
    ps_t packet_ps = fabric->classes[LINK_FROM_NODE].full_packet_ps;
    bool sleeps = injector->lanes && packet_ps > 1 && idle_at - now > 2 * packet_ps;
    channel->waiting[0] = injector->lanes && !sleeps;
    if (sleeps) {
        calendar_push(state->calendar,
                      (struct event){.time = idle_at,
                                     .place = channel->place,
                                     .key = event_key(EVENT_PORT_IDLE, port_index)});
    } else if (injector->lanes) {
        channel_await(state, index);
    }
}

void injector_take(struct network *network, uint32_t index, ps_t now)
{
    struct packet_state *state = network->state;
    const struct fabric *fabric = state->fabric;
    const struct topology *topology = &fabric->topology;
    struct parcel *parcel = &network->parcels.items[index];
    parcel->unsent = parcel->undelivered = parcel->bytes;
    parcel->delivered_at = 0;

    uint32_t node = parcel->from.node;
    uint32_t direction = 0;
    if (state->directions > 1) {
        uint32_t slots = topology->nodes_per_switch;
        direction = topology->ops->direction(topology, node / slots, parcel->to_node / slots);
    }
    uint32_t queue = parcel->from.core * state->queues / network->cores;
    uint32_t lane_index = 1 + (node * state->queues + queue) * state->directions + direction;
    uint32_t injector_index = node * fabric->node_ports + (fabric->node_ports > 1 ? direction : 0);
    struct injector *injector = &state->injectors[injector_index];
    struct lane *lane = &state->lanes.items[lane_index];
    bool was_idle = injector->lanes == POOL_NONE;
    if (!lane->parcels) {
        QUEUE_APPEND(state->lanes, injector->lanes, lane_index);
    }
    QUEUE_APPEND(network->parcels, lane->parcels, index);
    if (was_idle) {
        injector_run(state, fabric->first_node_port + injector_index, now);
    }
}
