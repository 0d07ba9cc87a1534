// SPDX-License-Identifier: BSD-3-Clause
// The flow model: a message is a stream that shares links fairly with the others, with no packets
// or buffers.
// Rates are solved between windows of the calendar. A change may wait for a hundredth of the
// duration of the flow that caused it, so that changes close in time share one solve.
#include "network/flow_sharing.h"
#include "network/network.h"

enum {
    // Where routes vary, a flow is split over this many of them, or one for each packet.
    MOST_PATHS = 32,
    // A message this small is over before it could affect a rate. It waits only for its like.
    TINY_BYTES = 32,
};

// The packet model's kinds of event serve other ends here.
#define EVENT_ALARM EVENT_PACKET
#define EVENT_SOLVE EVENT_PORT_IDLE

static const double PATIENCE = 0.01;

struct flow_state {
    struct network *network;
    struct sharing sharing;
    ps_t solve_at;
    ps_t solve_event_at;
    struct random random;
    uint32_t *paths_on; // each port, under adaptive routing; else NULL
    struct channel *channels;
    uint32_t channel_bits;
    ARRAY(uint32_t) path; // ports
};

static void close_model(struct network *network)
{
    struct flow_state *state = network->state;
    sharing_clear(&state->sharing);
    free(state->channels);
    free(state->paths_on);
    free(state->path.items);
    free(state);
}

static bool open_model(struct network *network)
{
    struct flow_state *state = network->state = calloc(1, sizeof *state);
    if (!state) {
        return false;
    }
    const struct fabric *fabric = network->fabric;
    state->network = network;
    state->solve_at = state->solve_event_at = PS_NEVER;
    state->random = random_stream(network->seed, 0);
    state->sharing.links = calloc(fabric->port_count, sizeof *state->sharing.links);
    state->channel_bits = topology_channel_bits(&fabric->topology);
    bool reads_loads =
        fabric->topology.routing >= ROUTING_ADAPTIVE || fabric->topology.always_weighs_loads;
    // Routers may look at loads under any routing, so all have channels; untouched, they take no
    // memory.
    size_t channels = (size_t)fabric->port_count << state->channel_bits;
    state->channels = calloc(channels, sizeof *state->channels);
    state->paths_on = reads_loads ? calloc(fabric->port_count, sizeof *state->paths_on) : NULL;
    for (size_t i = 0; reads_loads && state->channels && i < channels; i++) {
        state->channels[i] = (struct channel){.credit_at = PS_NEVER, .room = 1};
    }
    return state->sharing.links && state->channels && (state->paths_on || !reads_loads);
}

static inline void prefetch_link(const struct flow_state *state, uint32_t port)
{
    __builtin_prefetch(&state->network->fabric->ports[port]);
    __builtin_prefetch(&state->sharing.links[port]);
}

// Routes as one packet would be routed, from the node's port to the other node.
static bool find_path(struct flow_state *state, const struct parcel *parcel, uint32_t number)
{
    const struct fabric *fabric = state->network->fabric;
    const struct topology *topology = &fabric->topology;
    uint32_t slot = topology_slot(topology, parcel->from.node, parcel->to_node);
    struct heading heading = {.to_switch = parcel->to_node / topology->nodes_per_switch};
    uint32_t port = network_first_port(state->network, parcel, number, &heading.to_switch);
    // Both ends are known, so their cache misses need not wait for one another.
    prefetch_link(state, port);
    prefetch_link(state, heading.to_switch * topology->radix + slot);
    state->path.count = 0;
    for (bool has_arrived = false; ARRAY_PUSH(state->path, port);) {
        if (has_arrived) {
            return true;
        }
        uint32_t id = state->path.count == 1 && topology->rails == 1
                          ? parcel->from.node / topology->nodes_per_switch
                          : fabric->ports[port].peer;
        port = id * topology->radix;
        struct router router = {id, state->channel_bits, 0,
                                &state->channels[port << state->channel_bits], &state->random};
        has_arrived = id == heading.to_switch;
        port += has_arrived ? slot : topology->ops->route(topology, &router, &heading, slot).port;
        prefetch_link(state, port);
    }
    return false;
}

static void carry_tiny(struct flow_state *state, uint32_t index)
{
    struct network *network = state->network;
    const struct fabric *fabric = network->fabric;
    const struct parcel *parcel = &network->parcels.items[index];
    uint32_t bytes = (uint32_t)parcel->bytes;
    ps_t head_at = parcel->ready_at;
    ps_t tail_at = head_at;
    for (size_t i = 0; i < state->path.count; i++) {
        struct port *port = &fabric->ports[state->path.items[i]];
        ps_t latency = fabric->classes[port->kind].latency_ps;
        ps_t duration = 0;
        ps_t start = fabric_enqueue(fabric, port, bytes, head_at, tail_at, &duration);
        tail_at = MIN(start + duration + latency, PS_LIMIT);
        head_at = fabric->cuts_through ? start + latency : tail_at;
        if (i == 0) {
            network_report_sent(network, index, start);
        }
    }
    network_deliver(network, index, tail_at);
}

// A router sees only its own ports, but a jam reaches back to them. So a port's load is the paths
// on it or on the link after it, along the last path that took it.
static void add_load(struct flow_state *state)
{
    const struct fabric *fabric = state->network->fabric;
    uint32_t after = 0;
    for (size_t i = state->path.count; i-- > 0;) {
        uint32_t port = state->path.items[i];
        if (fabric->ports[port].kind >= LINK_LOCAL) {
            uint32_t paths = ++state->paths_on[port];
            state->channels[port << state->channel_bits].load = (int32_t)MAX(paths, after);
            after = paths;
        }
    }
}

static void remove_load(struct flow_state *state, const struct flow *flow)
{
    const struct usage *usages = state->sharing.usages.items;
    for (uint32_t i = flow->usages; i; i = usages[i].next) {
        uint32_t *paths = &state->paths_on[usages[i].port];
        *paths -= MIN(*paths, usages[i].paths);
        state->channels[usages[i].port << state->channel_bits].load = (int32_t)*paths;
    }
}

// Adds the path just found, which carries `bytes` of the flow.
static bool add_path(struct flow_state *state, uint32_t flow, const struct parcel *parcel,
                     uint64_t bytes)
{
    const struct fabric *fabric = state->network->fabric;
    uint64_t full_packets = parcel->bytes / fabric->packet_bytes;
    uint32_t rest = (uint32_t)(parcel->bytes % fabric->packet_bytes);
    double share = (double)bytes / (double)parcel->bytes;
    ps_t tail = 0;
    ps_t slowest = 0;
    for (size_t i = 0; i < state->path.count; i++) {
        uint32_t index = state->path.items[i];
        struct port *port = &fabric->ports[index];
        const struct link_class *class = &fabric->classes[port->kind];
        ps_t rest_ps = rest ? fabric_packet_time(fabric, class, rest) + class->blocked_ps : 0;
        double busy =
            share * ((double)full_packets * (double)(class->full_packet_ps + class->blocked_ps) +
                     (double)rest_ps);
        port->bytes += bytes;
        port->busy_ps = ps_add(port->busy_ps, ps_round(busy));
        if (class->ps_per_byte > 0) {
            if (!sharing_use(&state->sharing, flow, index, busy / (double)parcel->bytes)) {
                return false;
            }
        }
        ps_t stored = fabric->cuts_through ? 0
                      : full_packets       ? class->full_packet_ps
                                           : rest_ps - class->blocked_ps;
        tail += class->latency_ps + stored;
        slowest = MAX(slowest, stored + class->blocked_ps);
    }
    ps_t *longest = &state->sharing.flows.items[flow].tail_ps;
    *longest = MAX(*longest, tail - slowest);
    if (state->paths_on) {
        add_load(state);
    }
    return true;
}

static ps_t end_of(const struct flow *flow)
{
    return flow->bytes_per_ps > 0
               ? ps_add(flow->updated_at, ps_round(MAX(flow->bytes_left, 0) / flow->bytes_per_ps))
               : PS_NEVER;
}

// An alarm that rings too early is set again, and one that is overtaken is ignored.
static void set_alarm(struct flow_state *state, uint32_t index)
{
    struct flow *flow = &state->sharing.flows.items[index];
    if (end_of(flow) >= flow->alarm_at) {
        return;
    }
    struct network *network = state->network;
    const struct parcel *parcel = &network->parcels.items[flow->parcel];
    flow->alarm_at = end_of(flow);
    calendar_push(network->calendar,
                  (struct event){
                      .time = flow->alarm_at,
                      .place = fabric_place_of_node(network->fabric, parcel->from.node),
                      .key = event_key(EVENT_ALARM, parcel->sender),
                      .serial = parcel->serial,
                      .data = {index},
                  });
}

static void set_rate(void *context, uint32_t index, double bytes_per_ps)
{
    struct flow_state *state = context;
    struct flow *flow = &state->sharing.flows.items[index];
    ps_t now = state->network->calendar->window_end;
    flow->bytes_left -= flow->bytes_per_ps * (double)(now - flow->updated_at);
    flow->updated_at = now;
    flow->bytes_per_ps = bytes_per_ps;
    set_alarm(state, index);
}

static void ask_for_solve(struct flow_state *state, ps_t now, double flow_duration_ps)
{
    state->solve_at = MIN(state->solve_at, now + ps_round(flow_duration_ps * PATIENCE));
}

static bool start_flow(struct flow_state *state, uint32_t parcel_index, ps_t now)
{
    struct sharing *sharing = &state->sharing;
    const struct fabric *fabric = state->network->fabric;
    const struct parcel *parcel = &state->network->parcels.items[parcel_index];
    uint32_t index = POOL_TAKE(sharing->flows);
    if (!index) {
        return false;
    }
    sharing->flow_count++;
    struct flow *flow = &sharing->flows.items[index];
    *flow = (struct flow){.parcel = parcel_index,
                          .bytes_left = (double)parcel->bytes,
                          .updated_at = now,
                          .started_at = now,
                          .alarm_at = PS_NEVER};
    uint64_t paths = MIN(CEIL_DIV(parcel->bytes, fabric->packet_bytes), MOST_PATHS);
    paths = topology_has_fixed_routes(&fabric->topology) ? 1 : paths;
    for (uint32_t i = 0; i < paths; i++) {
        uint64_t bytes = parcel->bytes * (i + 1) / paths - parcel->bytes * i / paths;
        if (!find_path(state, parcel, i) || !add_path(state, index, parcel, bytes)) {
            return false;
        }
    }
    flow->tail_ps += parcel->ready_at - now;
    bool is_shared = false;
    bool ok = sharing_touch(sharing, index, &is_shared);
    double rate = sharing_equal_rate(sharing, index);
    if (is_shared) {
        ask_for_solve(state, now, flow->bytes_left / rate);
    } else {
        flow->bytes_per_ps = rate;
        set_alarm(state, index);
    }
    return ok;
}

static void carry(struct network *network, uint32_t index, ps_t now)
{
    struct flow_state *state = network->state;
    const struct parcel *parcel = &network->parcels.items[index];
    bool is_tiny = parcel->bytes <= MIN(TINY_BYTES, network->fabric->packet_bytes);
    if (is_tiny ? !find_path(state, parcel, 0) : !start_flow(state, index, now)) {
        network->calendar->out_of_memory = true;
    } else if (is_tiny) {
        carry_tiny(state, index);
    }
}

static void on_alarm(struct flow_state *state, const struct event *event)
{
    struct sharing *sharing = &state->sharing;
    struct network *network = state->network;
    uint32_t index = event->data[0];
    struct flow *flow = &sharing->flows.items[index];
    ps_t now = event->time;
    // The index may have passed to another flow, at another place.
    if (flow->alarm_at != now ||
        network->parcels.items[flow->parcel].sender != event_subject(event)) {
        return;
    }
    flow->alarm_at = PS_NEVER;
    if (end_of(flow) > now) {
        set_alarm(state, index);
        return;
    }
    network_report_sent(network, flow->parcel, now);
    bool stays = fabric_place_of_node(network->fabric,
                                      network->parcels.items[flow->parcel].to_node) == event->place;
    network_deliver(network, flow->parcel,
                    now + MAX(flow->tail_ps, stays ? 0 : network->fabric->lookahead_ps));
    if (state->paths_on) {
        remove_load(state, flow);
    }
    bool is_shared = false;
    network->calendar->out_of_memory |= !sharing_touch(sharing, index, &is_shared);
    if (is_shared) {
        ask_for_solve(state, now, (double)(now - flow->started_at));
    }
    sharing_remove(sharing, index);
}

static void end_window(struct flow_state *state)
{
    struct calendar *calendar = state->network->calendar;
    if (state->solve_event_at < calendar->window_end) {
        state->solve_event_at = PS_NEVER;
    }
    if (state->solve_at < calendar->window_end) {
        state->solve_at = PS_NEVER;
        calendar->out_of_memory |= !sharing_solve(&state->sharing, set_rate, state);
    } else if (state->solve_at < state->solve_event_at) {
        state->solve_event_at = state->solve_at;
        calendar_push(calendar,
                      (struct event){.time = state->solve_at, .key = event_key(EVENT_SOLVE, 0)});
    }
}

static bool run(struct network *network, struct event *out)
{
    struct flow_state *state = network->state;
    for (const struct event *event; (event = calendar_pop(network->calendar));) {
        *out = *event;
        network->events++;
        if (event_kind(out) == EVENT_ALARM) {
            on_alarm(state, out);
        } else if (event_kind(out) == EVENT_HANDOVER) {
            network_hand_over(network, out);
        } else if (event_kind(out) != EVENT_SOLVE) {
            return true;
        }
    }
    end_window(state);
    return false;
}

const struct network_model flow_model = {"flow", false, open_model, carry, run, close_model};
