// SPDX-License-Identifier: BSD-3-Clause
// An express mesh: along each dimension a switch is linked to those at distances 1, 1 + gap,
// 1 + 2 gap and so on, without wrapping. With a gap of 1 it is a HyperX (Ahn and others, 2009).
// Static routing takes the dimensions in order and never overshoots, which cannot deadlock.
// Non-minimal routing does so twice, by way of a random switch, on one virtual channel each.
// Adaptive routing takes any dimension on a second channel, and escapes to the static one.
#include "network/grid.h"

#include "network/drawing.h"

enum { STATE_TO_VIA = 1, STATE_PAST_VIA = 2 };

// How many links lead one way from a switch that has `distance` others on that side.
static uint32_t links_within(uint32_t distance, uint32_t gap)
{
    return CEIL_DIV(distance, gap);
}

// The second switch of a row has a link down, and loses the fewest up.
static uint32_t ports_along(uint32_t length, uint32_t gap)
{
    return length < 2 ? 0 : 1 + links_within(length - 2, gap);
}

static wattif_status build(const struct machine_topology *given, struct topology *topology,
                           wattif_error *err)
{
    topology->nodes_per_switch = count_or(given->nodes_per_switch, 1);
    wattif_status status = grid_build(given, topology, ports_along, err);
    if (given->gap > 1) {
        label_append(&topology->summary, " express mesh with a gap of %u", given->gap);
    } else {
        label_append(&topology->summary, " HyperX");
    }
    topology->always_weighs_loads = given->gap > 1;
    topology->virtual_channels = topology->routing == ROUTING_STATIC ? 1 : 2;
    return status;
}

// A dimension's ports lead down and then up, the shortest link first.
static struct wire wire(const struct topology *topology, uint32_t id, uint32_t port)
{
    const struct grid *mesh = topology->shape;
    uint32_t d = 0;
    while (port >= mesh->first_ports[d + 1]) {
        d++;
    }
    uint32_t here = mesh->coordinates[id * mesh->dims + d];
    uint32_t link = port - mesh->first_ports[d];
    uint32_t down = links_within(here, mesh->gap);
    if (link < down) {
        return (struct wire){LINK_LOCAL, id - (1 + link * mesh->gap) * mesh->strides[d]};
    }
    uint32_t distance = 1 + (link - down) * mesh->gap;
    return (struct wire){here + distance < mesh->lengths[d] ? LINK_LOCAL : LINK_NONE,
                         id + distance * mesh->strides[d]};
}

// The direct link, or else the less loaded of the longest that does not overshoot and the shortest.
static uint32_t port_along(const struct grid *mesh, const struct router *router, uint32_t d,
                           uint32_t from, uint32_t to)
{
    uint32_t shortest = mesh->first_ports[d] + (from < to ? links_within(from, mesh->gap) : 0);
    uint32_t beyond = (from < to ? to - from : from - to) - 1;
    uint32_t longest = shortest + beyond / mesh->gap;
    bool is_direct = beyond % mesh->gap == 0;
    return is_direct || router_load(router, longest) <= router_load(router, shortest) ? longest
                                                                                      : shortest;
}

static struct hop route(const struct topology *topology, const struct router *router,
                        struct heading *heading, uint32_t slot)
{
    (void)slot;
    const struct grid *mesh = topology->shape;
    if (topology->routing == ROUTING_NONMINIMAL) {
        if (heading->state == 0) {
            uint32_t last = mesh->dims - 1;
            heading->via = random_below(router->random, mesh->strides[last] * mesh->lengths[last]);
            heading->state = STATE_TO_VIA;
        }
        heading->state = heading->via == router->id ? STATE_PAST_VIA : heading->state;
    }
    uint32_t to = heading->state == STATE_TO_VIA ? heading->via : heading->to_switch;
    const uint16_t *here = &mesh->coordinates[router->id * mesh->dims];
    const uint16_t *there = &mesh->coordinates[to * mesh->dims];
    uint32_t d = 0;
    while (here[d] == there[d]) {
        d++;
    }
    struct hop hop = {port_along(mesh, router, d, here[d], there[d]),
                      heading->state == STATE_PAST_VIA, false};
    if (topology->routing != ROUTING_ADAPTIVE) {
        return hop;
    }
    // A packet may wait only for the escape channel, so it takes the other only if that has room.
    hop.virtual_channel = router_has_room(router, hop.port, 1);
    int32_t least = router_load(router, hop.port);
    for (d++; d < mesh->dims && least > 0; d++) {
        if (here[d] == there[d]) {
            continue;
        }
        uint32_t port = port_along(mesh, router, d, here[d], there[d]);
        int32_t load = router_load(router, port);
        if (load < least && router_has_room(router, port, 1)) {
            least = load;
            hop = (struct hop){port, 1, false};
        }
    }
    return hop;
}

static void draw(const struct topology *topology, struct drawing *drawing)
{
    const struct grid *mesh = topology->shape;
    if (mesh->dims == 1) {
        drawing_as_circles(drawing, 1, topology->switches);
        return;
    }
    drawing_as_planes(drawing, mesh->dims, mesh->lengths);
    drawing->bends_links = true;
}

const struct topology_ops express_mesh_topology = {.keys = "dims gap",
                                                   .build = build,
                                                   .wire = wire,
                                                   .route = route,
                                                   .name = grid_name,
                                                   .draw = draw};
