// SPDX-License-Identifier: BSD-3-Clause
// Follows a message's route through idle switches, and adds up the links' times.
#include "network/lone.h"

enum { CACHE_BITS = 14, TIMED_ROUTES = 16 };

struct route {
    uint32_t from_switch;
    uint32_t to_switch;
    uint16_t links[LINK_KINDS]; // how many of each kind it crosses; all 0 until it is found
};

// Programs send the same sizes over the same kinds of link again and again.
struct timed_route {
    uint64_t bytes;
    struct lone_time time;
    uint16_t links[LINK_KINDS];
};

struct lone_routes {
    const struct network *network;
    struct channel *idle; // of any one switch
    uint32_t channel_bits;
    struct random random;
    double leaving_ps_per_byte;
    struct timed_route timed[TIMED_ROUTES];
    struct route cache[1 << CACHE_BITS];
};

struct lone_routes *lone_routes_create(const struct network *network)
{
    const struct topology *topology = &network->fabric->topology;
    uint32_t bits = topology_channel_bits(topology);
    size_t channels = (size_t)topology->radix << bits;
    struct lone_routes *routes = calloc(1, sizeof *routes);
    if (!routes || !(routes->idle = calloc(channels, sizeof *routes->idle))) {
        free(routes);
        return NULL;
    }
    routes->network = network;
    routes->channel_bits = bits;
    const struct fabric *fabric = network->fabric;
    routes->leaving_ps_per_byte = (double)fabric->classes[LINK_FROM_NODE].full_packet_ps /
                                  fabric->packet_bytes / fabric->node_ports;
    routes->random = random_stream(network->seed, 0);
    for (size_t i = 0; i < channels; i++) {
        routes->idle[i] = (struct channel){.credit_at = PS_NEVER, .room = 1};
    }
    return routes;
}

void lone_routes_destroy(struct lone_routes *routes)
{
    if (routes) {
        free(routes->idle);
        free(routes);
    }
}

static const struct route *find_route(struct lone_routes *routes, struct seat from,
                                      uint32_t to_node, uint64_t bytes)
{
    const struct fabric *fabric = routes->network->fabric;
    const struct topology *topology = &fabric->topology;
    uint32_t id = from.node / topology->nodes_per_switch;
    struct heading heading = {.to_switch = to_node / topology->nodes_per_switch};
    if (topology->rails > 1) {
        struct parcel parcel = {.from = from, .to_node = to_node, .payload_bytes = bytes};
        uint32_t port = network_first_port(routes->network, &parcel, 0, &heading.to_switch);
        id = fabric->ports[port].peer;
    }
    uint64_t hash = ((uint64_t)id << 32 | heading.to_switch) * UINT64_C(0x9e3779b97f4a7c15);
    struct route *route = &routes->cache[hash >> (64 - CACHE_BITS)];
    if (route->links[LINK_TO_NODE] && route->from_switch == id &&
        route->to_switch == heading.to_switch) {
        return route;
    }
    *route = (struct route){id, heading.to_switch, {[LINK_FROM_NODE] = 1, [LINK_TO_NODE] = 1}};
    uint32_t slot = topology_slot(topology, from.node, to_node);
    while (id != heading.to_switch) {
        struct router router = {id, routes->channel_bits, 0, routes->idle, &routes->random};
        uint32_t way = topology->ops->route(topology, &router, &heading, slot).port;
        const struct port *port = &fabric->ports[id * topology->radix + way];
        route->links[port->kind]++;
        id = port->peer;
    }
    return route;
}

static struct lone_time time_route(const struct network *network, const struct route *route,
                                   const struct parcel *parcel)
{
    const struct fabric *fabric = network->fabric;
    uint64_t bytes = network_wire_bytes(network, parcel->payload_bytes);
    uint64_t later_packets = bytes > fabric->packet_bytes ? (bytes - 1) / fabric->packet_bytes : 0;
    uint32_t last_bytes = (uint32_t)(bytes - later_packets * fabric->packet_bytes);
    if (fabric->topology.rails > 1 && network_spreads(network, parcel)) {
        later_packets /= fabric->node_ports;
    }
    ps_t latency = 0;
    ps_t slowest = 0;
    ps_t stored = 0; // by all links, if each waits for a whole packet
    ps_t longest_stored = 0;
    ps_t throttled = 0;
    for (enum link_kind kind = LINK_NONE + 1; kind < LINK_KINDS; kind++) {
        const struct link_class *class = &fabric->classes[kind];
        if (route->links[kind] == 0) {
            continue;
        }
        ps_t last = fabric_packet_time(fabric, class, last_bytes);
        double rest = (double)later_packets * (double)(class->full_packet_ps + class->blocked_ps);
        ps_t packet = later_packets > 0 ? class->full_packet_ps : last;
        latency += route->links[kind] * class->latency_ps;
        slowest = MAX(slowest, ps_round(rest) + last);
        stored = ps_add(stored, ps_round((double)route->links[kind] * (double)packet));
        longest_stored = MAX(longest_stored, packet);
        // A node takes all that comes, so the link to it needs no credits.
        if (network->model == &packet_model && kind != LINK_TO_NODE) {
            uint32_t kept_free =
                kind == LINK_FROM_NODE ? 0 : fabric->topology.least_buffer_packets - 1;
            double turns =
                floor((double)later_packets / MAX(class->buffer_packets - (double)kept_free, 1));
            throttled = MAX(throttled,
                            ps_round(turns * (2.0 * (double)class->latency_ps + (double)packet)));
        }
    }
    return (struct lone_time){ps_from_seconds(network->node->message_gap_s), latency,
                              slowest + (fabric->cuts_through ? 0 : stored - longest_stored),
                              MAX(throttled - slowest, 0)};
}

struct lone_time lone_time_of(struct lone_routes *routes, struct seat from, uint32_t to_node,
                              uint64_t bytes)
{
    const struct network *network = routes->network;
    const struct machine_node *node = network->node;
    if (from.node == to_node) {
        double copied = curve_divide(&node->memory_efficiency, (double)bytes);
        return (struct lone_time){0, ps_from_seconds(node->memory_latency_s),
                                  ps_from_seconds(copied / node->memory_bytes_per_s), 0};
    }
    const struct route *route = find_route(routes, from, to_node, bytes);
    struct timed_route *timed =
        &routes->timed[(route->links[LINK_LOCAL] + 4U * route->links[LINK_GLOBAL]) % TIMED_ROUTES];
    if (timed->bytes != bytes || memcmp(timed->links, route->links, sizeof route->links) != 0) {
        struct parcel parcel = {.from = from, .to_node = to_node, .payload_bytes = bytes};
        *timed = (struct timed_route){bytes, time_route(network, route, &parcel), {0}};
        memcpy(timed->links, route->links, sizeof route->links);
    }
    return timed->time;
}

ps_t lone_leaving_ps(const struct lone_routes *routes, uint64_t bytes)
{
    const struct curve *efficiency = routes->network->efficiency;
    double sent = efficiency->count > 0 ? curve_divide(efficiency, (double)bytes) : (double)bytes;
    return ps_round(sent * routes->leaving_ps_per_byte);
}
