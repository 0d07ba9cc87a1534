// SPDX-License-Identifier: BSD-3-Clause
// The state of the packet model, and how a packet crosses one link.
#ifndef WATTIF_NETWORK_PACKET_LINKS_H
#define WATTIF_NETWORK_PACKET_LINKS_H

// A switch routes a packet as it arrives. If the chosen channel has room, the packet moves to the
// port's queue, and its credit goes back to the channel it came by. If not, it waits and holds
// that credit. A port sends its queue in order, so a packet's departure is known as soon as it
// joins, and a hop costs one event.
//
// A credit is an event only if a packet is waiting for it. Otherwise it is left on the channel
// with its time, and counted by whoever looks next. Both ways give the same result.

#include "base/lines.h"
#include "network/network.h"

#define HOT static inline __attribute__((always_inline))

// It travels inside its event, in place of `serial` and `data`. Its fields are whole words: the
// processor stalls when it reads a word that was just written in parts.
struct packet {
    uint32_t parcel; // its name; 0 if the parcel's last packet follows on the same route
    uint32_t to_switch;
    uint32_t way;  // the heading's via and state
    uint32_t load; // its bytes, and the slot of the node it goes to
};

static inline uint32_t packet_bytes(struct packet packet)
{
    return packet.load / TOPOLOGY_MOST_SLOTS;
}

static inline uint32_t packet_slot(struct packet packet)
{
    return packet.load % TOPOLOGY_MOST_SLOTS;
}

#define FROM_INJECTOR 0x80000000U

struct waiting_packet {
    uint32_t next;
    uint32_t came_by; // a channel, or FROM_INJECTOR and an injector
    struct packet packet;
    ps_t tail_at;
};

// A queue of parcels at a node.
struct lane {
    uint32_t next;
    uint32_t parcels;
};

// Serves the lanes that have parcels in turn. A node has one for each rail, or if it is part of its
// switch, one for each direction.
struct injector {
    uint32_t lanes;
    uint32_t port;
    uint32_t place;
    uint32_t ended_parcel; // if the packet cut last is its last
    uint32_t repeats;      // packets just like it that follow it
    uint32_t channel;      // that it takes, plus one, if that is known for good
    bool enters_ring;
    bool is_busy; // an event will run it
    ps_t ready_at;
    ps_t tail_at;
    struct packet packet; // the one cut last
};

struct packet_state {
    struct network *network;
    struct fabric *fabric;
    struct calendar *calendar;
    uint32_t channel_bits;
    struct channel *channels; // 2^channel_bits for each port

    bool routes_are_fixed;
    bool nodes_take_at_once; // so a packet's last switch need do nothing but return its credit
    struct random *randoms;  // for each switch
    POOL(struct waiting_packet) waiting;

    uint32_t queues;     // of a node
    uint32_t directions; // injectors of a node
    bool spreads;        // large parcels over the rails
    struct {
        struct lane *items;
    } lanes;
    struct injector *injectors;
};

// In packet_nodes.c.
bool injectors_open(struct packet_state *state);
void injector_take(struct network *network, uint32_t parcel_index, ps_t now);
void injector_run(struct packet_state *state, uint32_t index, ps_t now);

HOT void injector_sleep(struct packet_state *state, uint32_t index, uint32_t place, ps_t until)
{
    calendar_push(
        state->calendar,
        (struct event){.time = until, .place = place, .key = event_key(EVENT_PORT_IDLE, index)});
}

// Counts the credit left on a channel, if it has arrived by `now`.
static inline void channel_collect(struct channel *channel, ps_t now)
{
    bool has_arrived = channel->credit_at <= now;
    channel->room += has_arrived;
    channel->load -= has_arrived;
    // Arithmetic, since a branch here is mispredicted often.
    channel->credit_at |= has_arrived * PS_NEVER;
}

HOT void post_credit(struct packet_state *state, uint32_t index, ps_t time)
{
    network_post(state->network, (struct event){.time = time,
                                                .place = state->channels[index].place,
                                                .key = event_key(EVENT_CREDIT, index)});
}

// Something is about to wait on the channel, so a credit left on it must become an event.
static inline void channel_await(struct packet_state *state, uint32_t index)
{
    struct channel *channel = &state->channels[index];
    if (channel->credit_at != PS_NEVER) {
        post_credit(state, index, channel->credit_at);
        channel->credit_at = PS_NEVER;
    }
}

// A packet has left the buffer at the far end of a channel.
HOT void return_credit(struct packet_state *state, uint32_t index, ps_t now)
{
    struct channel *channel = &state->channels[index];
    ps_t time = now + state->fabric->classes[channel->kind].latency_ps;
    // The channel's own place may still be at the start of the window.
    channel_collect(channel, state->calendar->window_start);
    if (channel->credit_at == PS_NEVER && !(channel->waiting[0] | channel->waiting[1])) {
        channel->credit_at = time;
    } else {
        post_credit(state, index, time);
    }
}

// Sends a packet on a channel that has room. It cannot end before its tail is in.
// Returns when it starts to leave.
HOT ps_t channel_send(struct packet_state *state, uint32_t index, struct packet packet,
                      ps_t ready_at, ps_t tail_at)
{
    const struct fabric *fabric = state->fabric;
    struct port *port = &fabric->ports[index >> state->channel_bits];
    ps_t duration = 0;
    ps_t start = fabric_enqueue(fabric, port, packet_bytes(packet), ready_at, tail_at, &duration);
    ps_t arrival =
        start + (fabric->cuts_through ? 1 : duration) + fabric->classes[port->kind].latency_ps;
    state->channels[index].room--;
    if (state->nodes_take_at_once && !packet.parcel && port->peer == packet.to_switch) {
        return_credit(state, index, arrival);
    } else {
        network_post(state->network, (struct event){
                                         .time = arrival,
                                         .place = port->peer,
                                         .key = event_key(EVENT_PACKET, index),
                                         .serial = packet.parcel,
                                         .data = {packet.to_switch, packet.way, packet.load},
                                     });
    }
    return start;
}

// Counts a packet into the channel's load, and says whether it may move on.
static inline bool channel_admits(struct channel *channel, bool enters_ring, ps_t now)
{
    channel_collect(channel, now);
    channel->load++;
    return channel->room > enters_ring;
}

static inline void channel_hold(struct packet_state *state, uint32_t index, bool enters_ring,
                                struct packet packet, uint32_t came_by, ps_t tail_at)
{
    uint32_t waiter = POOL_TAKE(state->waiting);
    if (!waiter) {
        state->calendar->out_of_memory = true;
        return;
    }
    state->waiting.items[waiter] =
        (struct waiting_packet){.came_by = came_by, .packet = packet, .tail_at = tail_at};
    QUEUE_APPEND(state->waiting, state->channels[index].waiting[enters_ring], waiter);
    channel_await(state, index);
}

// The channel that a packet leaves switch `id` by.
HOT uint32_t switch_route(struct packet_state *state, uint32_t id, ps_t now, struct packet *packet,
                          bool *enters_ring)
{
    const struct topology *topology = &state->fabric->topology;
    uint32_t first = id * topology->radix << state->channel_bits;
    struct router router = {id, state->channel_bits, now, &state->channels[first],
                            &state->randoms[id]};
    struct heading heading = {packet->to_switch, packet->way >> 8, packet->way & 0xff};
    struct hop hop = topology->ops->route(topology, &router, &heading, packet_slot(*packet));
    packet->way = heading.via << 8 | heading.state;
    *enters_ring = hop.enters_ring;
    return first + (hop.port << state->channel_bits) + hop.virtual_channel;
}

// A node takes all it is sent, so the last hop needs neither credits nor an event for each packet.
// Returns when the packet moves on: once those ahead of it fit in the port's buffer.
HOT ps_t switch_eject(struct packet_state *state, struct packet packet, ps_t now, ps_t tail_at)
{
    const struct fabric *fabric = state->fabric;
    const struct link_class *class = &fabric->classes[LINK_TO_NODE];
    struct port *port =
        &fabric->ports[packet.to_switch * fabric->topology.radix + packet_slot(packet)];
    if (state->nodes_take_at_once && !packet.parcel) {
        return now;
    }
    ps_t duration = 0;
    ps_t start = fabric_enqueue(fabric, port, packet_bytes(packet), now, tail_at, &duration);
    if (packet.parcel) {
        uint32_t index = packet.parcel & PARCEL_FOREIGN
                             ? network_find_parcel(state->network, packet.parcel)
                             : packet.parcel;
        struct parcel *parcel = &state->network->parcels.items[index];
        parcel->delivered_at = MAX(parcel->delivered_at, start + duration + class->latency_ps);
        parcel->undelivered -= packet_bytes(packet);
        port->bytes += state->nodes_take_at_once ? parcel->undelivered : 0;
        if (parcel->undelivered == 0 || state->routes_are_fixed) {
            network_deliver(state->network, index, parcel->delivered_at);
        }
    }
    return MAX(now, start - (class->buffer_packets - 1) * class->full_packet_ps);
}

#endif
