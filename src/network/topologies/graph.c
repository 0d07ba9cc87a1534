// SPDX-License-Identifier: BSD-3-Clause
// Any connected graph of switches, read from an edge list, with a table of their distances.
// Among the ports on a shortest path, static routing picks by the destination's number and adaptive
// routing the least loaded. Non-minimal routing picks at random, by way of a random switch with
// nodes. Each hop takes the next virtual channel (Gopal, 1985).
#include "network/topology.h"

#include <stdlib.h>
#include <string.h>

#include "network/edge_file.h"

// The hops of a detour must fit in the state.
enum { MOST_DISTANCE = 63, UNREACHED = UINT8_MAX };
enum { STATE_HOPS = 0x7f, STATE_DETOUR = 0x80 };

struct link {
    uint16_t peer;
    uint16_t kind;
};

struct vertex {
    uint32_t number; // as the file has it
    uint32_t first_port;
    uint32_t degree;
    struct link *links;
};

struct graph {
    uint32_t switches;
    uint32_t node_switches;
    uint8_t *distances; // to each switch with nodes, from every switch
    struct vertex vertices[];
};

static struct graph *lay_links(const struct edge_file *file, uint32_t slots)
{
    size_t switches = file->switches.count;
    size_t ends = 2 * file->edges.count;
    struct graph *graph =
        calloc(1, sizeof *graph + switches * sizeof(struct vertex) + ends * sizeof(struct link) +
                      switches * file->node_switches);
    if (!graph) {
        return NULL;
    }
    struct link *links = (struct link *)(graph->vertices + switches);
    *graph = (struct graph){(uint32_t)switches, file->node_switches, (uint8_t *)(links + ends)};
    for (uint32_t id = 0; id < switches; links += file->switches.items[id++].links) {
        graph->vertices[id] = (struct vertex){file->switches.items[id].number,
                                              id < file->node_switches ? slots : 0, 0, links};
    }
    for (size_t end = 0; end < ends; end++) {
        const struct edge *edge = &file->edges.items[end / 2];
        struct vertex *vertex = &graph->vertices[edge->ends[end % 2]];
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every end is one of the switches.
        vertex->links[vertex->degree++] = (struct link){(uint16_t)edge->ends[1 - end % 2],
                                                        edge->is_global ? LINK_GLOBAL : LINK_LOCAL};
    }
    return graph;
}

// Breadth first. Distances beyond the limit are all one more than it.
static const uint8_t *measure_from(struct graph *graph, uint32_t origin)
{
    uint8_t *distances = &graph->distances[(size_t)origin * graph->switches];
    memset(distances, UNREACHED, graph->switches);
    distances[origin] = 0;
    uint16_t queue[EDGE_FILE_MOST_SWITCHES];
    queue[0] = (uint16_t)origin;
    for (uint32_t next = 0, found = 1; next < found && found < graph->switches; next++) {
        const struct vertex *vertex = &graph->vertices[queue[next]];
        uint8_t distance = (uint8_t)MIN(distances[queue[next]] + 1, MOST_DISTANCE + 1);
        for (uint32_t i = 0; i < vertex->degree; i++) {
            uint16_t peer = vertex->links[i].peer;
            if (distances[peer] == UNREACHED) {
                distances[peer] = distance;
                queue[found++] = peer;
            }
        }
    }
    return distances;
}

static wattif_status measure(struct graph *graph, const struct edge_file *file, const char *path,
                             uint32_t *diameter, wattif_error *err)
{
    for (uint32_t origin = 0; origin < graph->node_switches; origin++) {
        const uint8_t *distances = measure_from(graph, origin);
        for (uint32_t id = 0; id < graph->switches; id++) {
            uint32_t distance = distances[id];
            if (id < graph->node_switches || distance == UNREACHED) {
                *diameter = MAX(*diameter, distance);
            }
            if (*diameter > MOST_DISTANCE) {
                const struct edge_switch *far = &file->switches.items[id];
                struct label fault = distance == UNREACHED
                                         ? label_format("has no path to")
                                         : label_format("is over %d hops from", MOST_DISTANCE);
                return error_set(err, WATTIF_EINPUT, "%s:%u: switch %u %s switch %u; add a link",
                                 path, far->line, far->number, fault.text,
                                 graph->vertices[origin].number);
            }
        }
    }
    return WATTIF_OK;
}

static wattif_status build_from(const struct edge_file *file, const char *path,
                                struct topology *topology, wattif_error *err)
{
    uint32_t radix = 0;
    for (uint32_t id = 0; id < file->switches.count; id++) {
        uint32_t slots = id < file->node_switches ? topology->nodes_per_switch : 0;
        radix = MAX(radix, slots + file->switches.items[id].links);
    }
    wattif_status status =
        topology_set_size(topology, file->node_switches, (double)file->switches.count, radix, err);
    if (status != WATTIF_OK) {
        return status;
    }
    struct graph *graph = topology->shape = lay_links(file, topology->nodes_per_switch);
    if (!graph) {
        return error_no_memory(err);
    }
    uint32_t diameter = 0;
    status = measure(graph, file, path, &diameter, err);
    topology->virtual_channels =
        MAX(diameter, 1) * (topology->routing == ROUTING_NONMINIMAL ? 2 : 1);
    topology->summary = label_format("graph of diameter %u from %.80s", diameter, basename(path));
    return status;
}

static wattif_status build(const struct machine_topology *given, struct topology *topology,
                           wattif_error *err)
{
    if (!*given->file) {
        return error_set(err, WATTIF_EINPUT, "an edge list needs its path; add topology.file");
    }
    topology->nodes_per_switch = count_or(given->nodes_per_switch, 1);
    struct edge_file file = {0};
    wattif_status status = edge_file_read(given->file, &file, err);
    if (status == WATTIF_OK) {
        status = build_from(&file, given->file, topology, err);
    }
    edge_file_clear(&file);
    return status;
}

static struct wire wire(const struct topology *topology, uint32_t id, uint32_t port)
{
    const struct graph *graph = topology->shape;
    const struct vertex *vertex = &graph->vertices[id];
    uint32_t link = port - vertex->first_port;
    return link < vertex->degree ? (struct wire){vertex->links[link].kind, vertex->links[link].peer}
                                 : (struct wire){LINK_NONE, 0};
}

// The links of one switch that bring a packet nearer to another.
struct choices {
    const struct vertex *vertex;
    const uint8_t *distances;
    uint8_t distance;
};

static bool leads_nearer(struct choices choices, uint32_t link)
{
    return choices.distances[choices.vertex->links[link].peer] < choices.distance;
}

static uint32_t count_choices(struct choices choices)
{
    uint32_t count = 0;
    for (uint32_t link = 0; link < choices.vertex->degree; link++) {
        count += leads_nearer(choices, link);
    }
    return count;
}

static uint32_t nth_choice(struct choices choices, uint32_t n)
{
    uint32_t link = 0;
    while (!leads_nearer(choices, link) || n-- > 0) {
        link++;
    }
    return link;
}

// Ties fall at random.
static uint32_t least_loaded(struct choices choices, const struct router *router)
{
    uint32_t best = 0;
    uint32_t ties = 0;
    int32_t least = INT32_MAX;
    for (uint32_t link = 0; link < choices.vertex->degree; link++) {
        if (!leads_nearer(choices, link)) {
            continue;
        }
        int32_t load = router_load(router, choices.vertex->first_port + link);
        if (load < least) {
            least = load;
            best = link;
            ties = 1;
        } else if (load == least && random_below(router->random, ++ties) == 0) {
            best = link;
        }
    }
    return best;
}

// Each hop uses the next digit of the node's number, so that a tree's upper links all get work.
// The heading's `via` holds the product of the earlier hops' choices.
static uint32_t by_destination(struct choices choices, const struct topology *topology,
                               struct heading *heading, uint32_t slot)
{
    uint32_t count = MAX(count_choices(choices), 1);
    uint32_t spread = MAX(heading->via, 1);
    heading->via = (uint64_t)spread * count < topology->nodes ? spread * count : 1;
    uint32_t node = heading->to_switch * topology->nodes_per_switch + slot;
    return nth_choice(choices, node / spread % count);
}

static struct hop route(const struct topology *topology, const struct router *router,
                        struct heading *heading, uint32_t slot)
{
    const struct graph *graph = topology->shape;
    uint32_t hops = heading->state & STATE_HOPS;
    if (hops == 0 && topology->routing == ROUTING_NONMINIMAL) {
        heading->via = random_below(router->random, graph->node_switches);
        heading->state = STATE_DETOUR;
    }
    bool is_on_detour = heading->state & STATE_DETOUR && heading->via != router->id;
    heading->state = (hops + 1) | (is_on_detour ? STATE_DETOUR : 0);
    size_t to = is_on_detour ? heading->via : heading->to_switch;
    const uint8_t *distances = &graph->distances[to * graph->switches];
    struct choices choices = {&graph->vertices[router->id], distances, distances[router->id]};
    uint32_t link = 0;
    if (topology->routing == ROUTING_ADAPTIVE) {
        link = least_loaded(choices, router);
    } else if (topology->routing == ROUTING_STATIC) {
        link = by_destination(choices, topology, heading, slot);
    } else {
        link = nth_choice(choices, random_below(router->random, count_choices(choices)));
    }
    return (struct hop){choices.vertex->first_port + link, (uint16_t)hops, false};
}

static struct label name(const struct topology *topology, uint32_t id)
{
    const struct graph *graph = topology->shape;
    return label_format("switch %u", graph->vertices[id].number);
}

const struct topology_ops graph_topology = {
    .keys = "file", .build = build, .wire = wire, .route = route, .name = name};
