// SPDX-License-Identifier: BSD-3-Clause
// A torus of up to eight dimensions, whose nodes are part of their switch.
// Static routing takes the dimensions in order, each the shorter way round. Non-minimal routing
// does so twice, by way of a random switch, on one virtual channel each. Adaptive routing takes
// any shortest way that has room on a second channel, and escapes to the static one (Duato, 1993).
#include "network/grid.h"

#include <stdlib.h>

#include "network/drawing.h"

// The state of a packet is the ring it is in: its way plus one, and this flag.
enum { STATE_SECOND_CHANNEL = 0x20 };

static uint32_t ports_along(uint32_t length, uint32_t gap)
{
    (void)length;
    (void)gap;
    return 2;
}

static wattif_status build(const struct machine_topology *given, struct topology *topology,
                           wattif_error *err)
{
    wattif_status status = grid_build(given, topology, ports_along, err);
    if (status != WATTIF_OK) {
        return status;
    }
    const struct grid *torus = topology->shape;
    label_append(&topology->summary, torus->dims == 1 ? "-switch ring" : " torus");
    topology->virtual_channels = topology->routing == ROUTING_STATIC ? 1 : 2;
    topology->least_buffer_packets = 2;
    return WATTIF_OK;
}

// Way 2d goes up dimension d, and way 2d + 1 down. A way's port follows those of the nodes.
static struct wire wire(const struct topology *topology, uint32_t id, uint32_t port)
{
    const struct grid *torus = topology->shape;
    uint32_t way = port - topology->nodes_per_switch;
    uint32_t length = torus->lengths[way / 2];
    uint32_t from = torus->coordinates[id * torus->dims + way / 2];
    uint32_t to = (from + (way % 2 ? length - 1 : 1)) % length;
    return (struct wire){length > 1 ? LINK_LOCAL : LINK_NONE,
                         id + (to - from) * torus->strides[way / 2]};
}

// A tie goes the way that does not wrap.
static uint32_t shorter_way(const struct grid *torus, uint32_t d, uint32_t from, uint32_t to)
{
    uint32_t distance = from < to ? to - from : from - to;
    return 2 * d + ((from > to) != (2 * distance > torus->lengths[d]));
}

static uint32_t direction(const struct topology *topology, uint32_t from, uint32_t to)
{
    const struct grid *torus = topology->shape;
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
    const struct grid *torus = topology->shape;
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

// Links within a plane meet halfway. Those to other planes are shorter, and slant.
static void draw(const struct topology *topology, struct drawing *drawing)
{
    static const double degrees[GRID_MOST_DIMS] = {0, 90, -45, 45, -22, 68, 22, -68};
    const struct grid *torus = topology->shape;
    if (torus->dims == 1) {
        drawing_as_circles(drawing, 1, topology->switches);
        return;
    }
    drawing_as_planes(drawing, torus->dims, torus->lengths);
    for (uint32_t way = 0; way < 2 * torus->dims; way++) {
        double length = (way < 4 ? 0.5 : 0.42) * (way % 2 ? -1 : 1);
        double angle = degrees[way / 2] * M_PI / 180;
        drawing->spokes[drawing->spoke_count++] =
            (struct spot){length * cos(angle), length * sin(angle)};
    }
}

const struct topology_ops torus_topology = {
    .keys = "dims",
    .build = build,
    .wire = wire,
    .route = route,
    .direction = direction,
    .name = grid_name,
    .draw = draw,
};
