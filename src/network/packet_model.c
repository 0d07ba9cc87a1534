// SPDX-License-Identifier: BSD-3-Clause
// The packet model at the switches, and its event loop.
#include "network/packet_links.h"

static void close_model(struct network *network)
{
    struct packet_state *state = network->state;
    lines_free(state->channels);
    free(state->randoms);
    free(state->waiting.items);
    free(state->lanes.items);
    lines_free(state->injectors);
    free(state);
}

// Of another process's channels, only those that lead here are set up. They look as if a packet
// were waiting, so that their credits are always events.
static void open_channels(struct packet_state *state, uint32_t port)
{
    const struct fabric *fabric = state->fabric;
    const struct topology *topology = &fabric->topology;
    uint32_t kind = fabric->ports[port].kind;
    uint32_t place = port / topology->radix;
    if (port >= fabric->first_node_port) {
        place = fabric_place_of_node(fabric, (port - fabric->first_node_port) / fabric->node_ports);
    }
    bool is_foreign = network_is_foreign(state->network, place);
    if (is_foreign && port < fabric->first_node_port) {
        struct wire wire = topology_wire(topology, place, port % topology->radix);
        kind = wire.kind >= LINK_LOCAL && !network_is_foreign(state->network, wire.peer)
                   ? wire.kind
                   : LINK_NONE;
    }
    for (uint32_t i = 0; (kind != LINK_NONE || !is_foreign) && i < 1U << state->channel_bits; i++) {
        state->channels[(port << state->channel_bits) + i] = (struct channel){
            .credit_at = PS_NEVER,
            .room = fabric->classes[kind].buffer_packets,
            .waiting = {is_foreign},
            .place = place,
            .kind = kind,
        };
    }
}

static bool open_model(struct network *network)
{
    struct packet_state *state = network->state = calloc(1, sizeof *state);
    if (!state) {
        return false;
    }
    struct fabric *fabric = network->fabric;
    const struct topology *topology = &fabric->topology;
    *state =
        (struct packet_state){.network = network, .fabric = fabric, .calendar = network->calendar};
    state->channel_bits = topology_channel_bits(topology);
    state->routes_are_fixed = topology_has_fixed_routes(topology);
    state->nodes_take_at_once =
        state->routes_are_fixed && fabric->classes[LINK_TO_NODE].ps_per_byte == 0;
    size_t channels = (size_t)fabric->port_count << state->channel_bits;
    state->channels = lines_allocate(channels, sizeof *state->channels);
    state->randoms = calloc(topology->switches, sizeof *state->randoms);
    if (!state->channels || !state->randoms || !injectors_open(state)) {
        return false;
    }
    for (uint32_t port = 0; port < fabric->port_count; port++) {
        open_channels(state, port);
    }
    for (uint32_t id = 0; id < topology->switches; id++) {
        state->randoms[id] = random_stream(network->seed, id);
    }
    return true;
}

HOT void on_packet(struct packet_state *state, const struct event *event)
{
    struct packet packet = {event->serial, event->data[0], event->data[1], event->data[2]};
    uint32_t came_by = event_subject(event);
    ps_t now = event->time;
    ps_t tail_at = now;
    if (state->fabric->cuts_through) {
        const struct link_class *class = &state->fabric->classes[state->channels[came_by].kind];
        tail_at += fabric_packet_time(state->fabric, class, packet_bytes(packet)) - 1;
    }
    if (packet.to_switch == event->place) {
        return_credit(state, came_by, switch_eject(state, packet, now, tail_at));
        return;
    }
    bool enters_ring = false;
    uint32_t index = switch_route(state, event->place, now, &packet, &enters_ring);
    if (channel_admits(&state->channels[index], enters_ring, now)) {
        channel_send(state, index, packet, now, tail_at);
        return_credit(state, came_by, now);
    } else {
        channel_hold(state, index, enters_ring, packet, came_by, tail_at);
    }
}

static inline void on_credit(struct packet_state *state, uint32_t index, ps_t now)
{
    struct channel *channel = &state->channels[index];
    channel->room++;
    channel->load--;
    if (!(channel->waiting[0] | channel->waiting[1])) {
        return;
    }
    if (channel->kind == LINK_FROM_NODE) {
        uint32_t injector = (index >> state->channel_bits) - state->fabric->first_node_port;
        if (state->spreads) {
            // It looks at the other rails too, so it runs after all credits of this instant.
            channel->waiting[0] = false;
            injector_sleep(state, injector, channel->place, now);
        } else {
            injector_run(state, injector, now);
        }
        return;
    }
    for (;;) {
        // Packets that are in the ring go before those that would enter it.
        bool enters_ring = channel->waiting[0] == POOL_NONE;
        uint32_t *queue = &channel->waiting[enters_ring];
        if (channel->room <= enters_ring || !*queue) {
            return;
        }
        uint32_t first = QUEUE_FIRST(state->waiting, *queue);
        struct waiting_packet waiter = state->waiting.items[first];
        QUEUE_DROP_FIRST(state->waiting, *queue);
        POOL_GIVE(state->waiting, first);
        if (waiter.came_by & FROM_INJECTOR) {
            channel->load--;
            // It looks at other channels too, so it runs after all credits of this instant.
            injector_sleep(state, waiter.came_by & ~FROM_INJECTOR, channel->place, now);
        } else {
            channel_send(state, index, waiter.packet, now, waiter.tail_at);
            return_credit(state, waiter.came_by, now);
        }
    }
}

static bool run(struct network *network, struct event *out)
{
    struct packet_state *state = network->state;
    for (const struct event *event; (event = calendar_pop(state->calendar));) {
        unsigned kind = event_kind(event);
        if (kind == EVENT_CREDIT) {
            // Not counted: whether a credit is an event depends on the order that places run in.
            on_credit(state, event_subject(event), event->time);
            continue;
        }
        network->events++;
        if (kind == EVENT_PACKET) {
            on_packet(state, event);
        } else if (kind == EVENT_PORT_IDLE) {
            injector_run(state, event_subject(event), event->time);
        } else {
            *out = *event;
            if (kind != EVENT_HANDOVER) {
                return true;
            }
            network_hand_over(network, out);
        }
    }
    return false;
}

const struct network_model packet_model = {"packet",      true, open_model,
                                           injector_take, run,  close_model};
