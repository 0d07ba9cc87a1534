// SPDX-License-Identifier: BSD-3-Clause
// A torus of up to eight dimensions, whose nodes are part of their switch.
// Static routing takes the dimensions in order, each the shorter way round. Non-minimal routing
// does so twice, by way of a random switch, on one virtual channel each. Adaptive routing takes
// any shortest way that has room on a second channel, and escapes to the static one (Duato, 1993).
#include "network/topology.h"

#include <stdlib.h>

enum { MOST_DIMS = 8 };

// The state of a packet is the ring it is in: its way plus one, and this flag.
enum { STATE_SECOND_CHANNEL = 0x20 };

struct torus {
    uint32_t dims;
    uint32_t lengths[MOST_DIMS];
    uint32_t strides[MOST_DIMS];
    uint16_t coordinates[]; // `dims` for each switch
};

// Three lengths whose product is at least `switches`: the smallest such box, counting a long
// thin one as larger.
static struct count_list choose_dims(uint32_t switches)
{
    struct count_list best = {0};
    double best_cost = INFINITY;
    for (uint32_t z = 1; (z - 1) * (z - 1) * (z - 1) < switches; z++) {
        for (uint32_t y = z; (y - 1) * (y - 1) * z < switches; y++) {
            uint32_t x = MAX(CEIL_DIV(switches, y * z), y);
            double cost = (double)x * y * z * (1 + 0.05 * x / z);
            if (cost < best_cost) {
                best_cost = cost;
                best = (struct count_list){z > 1 ? 3 : y > 1 ? 2 : 1, {x, y, z}};
            }
        }
    }
    return best;
}

static wattif_status build(const struct machine_topology *given, struct topology *topology,
                           wattif_error *err)
{
    struct count_list dims =
        given->dims.count ? given->dims
                          : choose_dims(CEIL_DIV(topology->nodes, topology->nodes_per_switch));
    if (dims.count > MOST_DIMS) {
        return error_set(err, WATTIF_EINPUT, "topology.dims: a torus has at most %d dimensions",
                         MOST_DIMS);
    }
    double switches = 1;
    for (uint32_t d = 0; d < dims.count; d++) {
        switches *= dims.items[d];
        label_append(&topology->summary, "%u%s", dims.items[d], d + 1 < dims.count ? "x" : "");
    }
    label_append(&topology->summary, dims.count == 1 ? "-switch ring" : " torus");
    wattif_status status = topology_set_size(topology, switches, switches,
                                             topology->nodes_per_switch + 2.0 * dims.count, err);
    if (status != WATTIF_OK) {
        return status;
    }
    struct torus *torus =
        calloc(1, sizeof *torus + sizeof(uint16_t) * dims.count * topology->switches);
    if (!torus) {
        return error_no_memory(err);
    }
    torus->dims = dims.count;
    for (uint32_t d = 0, stride = 1; d < dims.count; stride *= dims.items[d++]) {
        torus->lengths[d] = dims.items[d];
        torus->strides[d] = stride;
        for (uint32_t id = 0; id < topology->switches; id++) {
            torus->coordinates[id * dims.count + d] = (uint16_t)(id / stride % dims.items[d]);
        }
    }
    topology->shape = torus;
    topology->virtual_channels = topology->routing == ROUTING_STATIC ? 1 : 2;
    topology->least_buffer_packets = 2;
    return WATTIF_OK;
}

// Way 2d goes up dimension d, and way 2d + 1 down. A way's port follows those of the nodes.
static struct wire wire(const struct topology *topology, uint32_t id, uint32_t port)
{
    const struct torus *torus = topology->shape;
    uint32_t way = port - topology->nodes_per_switch;
    uint32_t length = torus->lengths[way / 2];
    uint32_t from = torus->coordinates[id * torus->dims + way / 2];
    uint32_t to = (from + (way % 2 ? length - 1 : 1)) % length;
    return (struct wire){length > 1 ? LINK_LOCAL : LINK_NONE,
                         id + (to - from) * torus->strides[way / 2]};
}

// A tie goes the way that does not wrap.
static uint32_t shorter_way(const struct torus *torus, uint32_t d, uint32_t from, uint32_t to)
{
    uint32_t distance = from < to ? to - from : from - to;
    return 2 * d + ((from > to) != (2 * distance > torus->lengths[d]));
}

static uint32_t direction(const struct topology *topology, uint32_t from, uint32_t to)
{
    const struct torus *torus = topology->shape;
    const uint16_t *here = &torus->coordinates[from * torus->dims];
    const uint16_t *there = &torus->coordinates[to * torus->dims];
    uint32_t d = 0;
    while (d + 1 < torus->dims && here[d] == there[d]) {
        d++;
    }
    return shorter_way(torus, d, here[d], there[d]);
}

// The least loaded shortest way with room on the adaptive channel, or UINT32_MAX.
static uint32_t open_way(const struct topology *topology, const struct router *router, uint32_t to)
{
    const struct torus *torus = topology->shape;
    const uint16_t *here = &torus->coordinates[router->id * torus->dims];
    const uint16_t *there = &torus->coordinates[to * torus->dims];
    uint32_t best = UINT32_MAX;
    int32_t least = INT32_MAX;
    for (uint32_t d = 0; d < torus->dims; d++) {
        if (here[d] == there[d]) {
            continue;
        }
        uint32_t first = shorter_way(torus, d, here[d], there[d]);
        bool is_tie = 2 * (uint32_t)abs(here[d] - there[d]) == torus->lengths[d];
        for (uint32_t other = 0; other <= is_tie; other++) {
            uint32_t port = topology->nodes_per_switch + (first ^ other);
            if (router_has_room(router, port, 1) && router_load(router, port) < least) {
                least = router_load(router, port);
                best = first ^ other;
            }
        }
    }
    return best;
}

static struct hop route(const struct topology *topology, const struct router *router,
                        struct heading *heading, uint32_t slot)
{
    (void)slot;
    uint32_t way = UINT32_MAX;
    bool second_channel = false;
    if (topology->routing == ROUTING_NONMINIMAL) {
        if (heading->state == 0) {
            heading->via = random_below(router->random, topology->switches);
        }
        second_channel = heading->state & STATE_SECOND_CHANNEL || heading->via == router->id;
        way = direction(topology, router->id, second_channel ? heading->to_switch : heading->via);
    } else if (topology->routing == ROUTING_ADAPTIVE) {
        way = open_way(topology, router, heading->to_switch);
        second_channel = way != UINT32_MAX;
    }
    if (way == UINT32_MAX) {
        way = direction(topology, router->id, heading->to_switch);
    }
    uint32_t ring = (way + 1) | (second_channel ? STATE_SECOND_CHANNEL : 0);
    bool needs_bubble = !(second_channel && topology->routing == ROUTING_ADAPTIVE);
    struct hop hop = {topology->nodes_per_switch + way, second_channel,
                      needs_bubble && ring != heading->state};
    heading->state = ring;
    return hop;
}

static struct label name(const struct topology *topology, uint32_t id)
{
    const struct torus *torus = topology->shape;
    struct label label = label_format("switch (");
    for (uint32_t d = 0; d < torus->dims; d++) {
        label_append(&label, "%u%c", torus->coordinates[id * torus->dims + d],
                     d + 1 < torus->dims ? ',' : ')');
    }
    return label;
}

const struct topology_ops torus_topology = {"dims", build, wire, route, direction, name};
