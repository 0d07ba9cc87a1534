// SPDX-License-Identifier: BSD-3-Clause
// A dragonfly: groups of fully connected switches, with links between every two groups (Kim,
// Dally, Scott and Abts, 2008).
// Static routing is local, global, local. Non-minimal routing does that twice, by way of a random
// group. Adaptive routing takes that detour if its first port is less loaded, and progressive
// routing asks again at the second switch. Each global hop moves a packet to a higher virtual
// channel, and so does a second thought, which keeps the channels free of cycles.
#include "network/topology.h"

#include <stdlib.h>

#include "network/drawing.h"

enum { STATE_CHANNEL = 3, STATE_DETOUR = 4, STATE_ON_ITS_WAY = 8 };

// A group numbers the others from 0, the last group taking the group's own number. Its link l to
// other group o is its end o * pair_links + l, and ends are dealt over the switches in turn.
struct end {
    uint16_t member;
    uint16_t index; // among that switch's global ports
};

struct dragonfly {
    uint32_t group_size;
    uint32_t pair_links;
    uint32_t first_global_port;
    uint16_t *group_of; // each switch
    struct end ends[];
};

static wattif_status build(const struct machine_topology *given, struct topology *topology,
                           wattif_error *err)
{
    uint32_t size = count_or(given->group_size, 16);
    uint32_t group_nodes = size * topology->nodes_per_switch;
    uint32_t groups = count_or(given->groups, CEIL_DIV(topology->nodes, group_nodes));
    uint32_t usual_links = groups > 1 ? group_nodes / 2 / (groups - 1) : 1;
    uint32_t links = count_or(given->global_links, MAX(usual_links, 1));
    double global_ports = ceil((groups - 1.0) * links / size);
    if (groups > UINT16_MAX || global_ports > UINT16_MAX) {
        return error_set(err, WATTIF_EINPUT,
                         "a dragonfly has at most %d groups, and as many global links on a switch; "
                         "raise topology.group_size",
                         UINT16_MAX);
    }
    double switches = (double)groups * size;
    uint32_t first_global_port = topology->nodes_per_switch + size - 1;
    wattif_status status =
        topology_set_size(topology, switches, switches, first_global_port + global_ports, err);
    if (status != WATTIF_OK) {
        return status;
    }
    uint32_t ends = (groups - 1) * links;
    struct dragonfly *fly =
        malloc(sizeof *fly + ends * sizeof(struct end) + topology->switches * sizeof(uint16_t));
    if (!fly) {
        return error_no_memory(err);
    }
    *fly = (struct dragonfly){size, links, first_global_port, (uint16_t *)(fly->ends + ends)};
    for (uint32_t end = 0; end < ends; end++) {
        fly->ends[end] = (struct end){(uint16_t)(end % size), (uint16_t)(end / size)};
    }
    for (uint32_t id = 0; id < topology->switches; id++) {
        fly->group_of[id] = (uint16_t)(id / size);
    }
    topology->shape = fly;
    topology->groups = groups;
    topology->virtual_channels = topology->routing == ROUTING_STATIC        ? 2
                                 : topology->routing == ROUTING_PROGRESSIVE ? 4
                                                                            : 3;
    topology->summary = label_format("dragonfly of %u group%s of %u switches with %u node%s each",
                                     groups, plural(groups), size, topology->nodes_per_switch,
                                     plural(topology->nodes_per_switch));
    if (groups > 1) {
        label_append(&topology->summary, ", %u link%s between two groups", links, plural(links));
    }
    return WATTIF_OK;
}

static uint32_t first_end(const struct topology *topology, uint32_t group, uint32_t other)
{
    const struct dragonfly *fly = topology->shape;
    return (other == topology->groups - 1 ? group : other) * fly->pair_links;
}

static struct wire wire(const struct topology *topology, uint32_t id, uint32_t port)
{
    const struct dragonfly *fly = topology->shape;
    uint32_t group = fly->group_of[id];
    uint32_t member = id - group * fly->group_size;
    if (port < fly->first_global_port) {
        uint32_t other = port - topology->nodes_per_switch;
        return (struct wire){LINK_LOCAL, group * fly->group_size + other + (other >= member)};
    }
    uint32_t end = (port - fly->first_global_port) * fly->group_size + member;
    uint32_t other = end / fly->pair_links;
    if (other >= topology->groups - 1) {
        return (struct wire){LINK_NONE, 0};
    }
    other = other == group ? topology->groups - 1 : other;
    struct end far = fly->ends[first_end(topology, other, group) + end % fly->pair_links];
    return (struct wire){LINK_GLOBAL, other * fly->group_size + far.member};
}

// A choice without a branch, for conditions that are as good as random.
static inline uint32_t pick(bool condition, uint32_t yes, uint32_t no)
{
    return no ^ ((yes ^ no) & -(uint32_t)condition);
}

static uint32_t local_port(const struct topology *topology, uint32_t from, uint32_t to)
{
    return topology->nodes_per_switch + to - (to > from);
}

// Takes one of this switch's own links to the other group if it has any, so that a packet never
// needs a second local hop. `choice` picks among the links.
static inline uint32_t port_to_group(const struct topology *topology, uint32_t id, uint32_t other,
                                     uint32_t choice)
{
    const struct dragonfly *fly = topology->shape;
    uint32_t group = fly->group_of[id];
    uint32_t member = id - group * fly->group_size;
    const struct end *ends = &fly->ends[first_end(topology, group, other)];
    uint32_t link = 0;
    if (fly->pair_links > 1) {
        uint32_t own = (member + fly->group_size - ends[0].member) % fly->group_size;
        link =
            own < fly->pair_links
                ? own + choice % CEIL_DIV(fly->pair_links - own, fly->group_size) * fly->group_size
                : choice % fly->pair_links;
    }
    return pick(ends[link].member == member, fly->first_global_port + ends[link].index,
                local_port(topology, member, ends[link].member));
}

// Decides at the first switch, and under progressive routing again at the second.
static void consider_detour(const struct topology *topology, const struct router *router,
                            struct heading *heading, uint32_t choice)
{
    const struct dragonfly *fly = topology->shape;
    uint32_t group = fly->group_of[router->id];
    uint32_t via = random_below(router->random, topology->groups - 1);
    via += via >= group;
    if (topology->routing != ROUTING_NONMINIMAL) {
        uint32_t direct =
            port_to_group(topology, router->id, fly->group_of[heading->to_switch], choice);
        uint32_t detour = port_to_group(topology, router->id, via, choice);
        if (router_load(router, detour) >= router_load(router, direct)) {
            return;
        }
    }
    heading->via = via;
    heading->state |= STATE_DETOUR | (heading->state & STATE_ON_ITS_WAY ? 1 : 0);
}

static struct hop route(const struct topology *topology, const struct router *router,
                        struct heading *heading, uint32_t slot)
{
    const struct dragonfly *fly = topology->shape;
    uint32_t group = fly->group_of[router->id];
    uint32_t to_group = fly->group_of[heading->to_switch];
    if (group == to_group) {
        uint32_t first = group * fly->group_size;
        uint32_t port = local_port(topology, router->id - first, heading->to_switch - first);
        return (struct hop){port, heading->state & STATE_CHANNEL, false};
    }
    bool is_static = topology->routing == ROUTING_STATIC;
    bool is_progressive = topology->routing == ROUTING_PROGRESSIVE;
    uint32_t choice = heading->to_switch * topology->nodes_per_switch + slot;
    if (!is_static && fly->pair_links > 1) {
        choice = (uint32_t)random_next(router->random);
    }
    if (!is_static &&
        (heading->state == 0 || (is_progressive && heading->state == STATE_ON_ITS_WAY))) {
        consider_detour(topology, router, heading, choice);
    }
    uint32_t channel = heading->state & STATE_CHANNEL;
    bool is_on_detour = (bool)(heading->state & STATE_DETOUR) & (heading->via != group);
    uint32_t port =
        port_to_group(topology, router->id, pick(is_on_detour, heading->via, to_group), choice);
    uint32_t step = 1 + (is_progressive & (channel == 0));
    uint32_t next_channel = channel + step * (port >= fly->first_global_port);
    heading->state = next_channel | STATE_ON_ITS_WAY | is_on_detour * STATE_DETOUR;
    return (struct hop){port, (uint8_t)channel, false};
}

static struct label name(const struct topology *topology, uint32_t id)
{
    const struct dragonfly *fly = topology->shape;
    return label_format("group %u switch %u", id / fly->group_size, id % fly->group_size);
}

static void draw(const struct topology *topology, struct drawing *drawing)
{
    const struct dragonfly *fly = topology->shape;
    drawing_as_circles(drawing, topology->groups, fly->group_size);
}

const struct topology_ops dragonfly_topology = {
    .keys = "group_size groups global_links",
    .build = build,
    .wire = wire,
    .route = route,
    .name = name,
    .draw = draw,
    .has_groups = true,
    .has_progressive_routing = true,
};
