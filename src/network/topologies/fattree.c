// SPDX-License-Identifier: BSD-3-Clause
// A fat tree of one to three levels: leaves, spines and cores.
// Each leaf of a group is wired to each of its spines. The spines of all groups fall into planes,
// and each spine is wired to each core of its plane. Packets go up and then down, which cannot
// deadlock. Static routing picks ports from the destination's number, adaptive routing picks the
// least loaded, and non-minimal routing climbs to a random switch of the top level.
#include "network/topology.h"

#include <stdlib.h>

#include "network/drawing.h"
#include "network/route_tables.h"

struct fattree {
    uint32_t levels;
    uint32_t leaves;
    uint32_t group_leaves;
    uint32_t group_spines;
    uint32_t leaf_links;    // between one leaf and one spine
    uint32_t leaf_uplinks;  // group_spines x leaf_links
    uint32_t spine_uplinks; // as many as its downlinks, and as the cores of a plane
    uint32_t plane_spines;  // in each group
    uint32_t first_core;
    uint16_t group_of[]; // each leaf and spine
};

static uint32_t largest_divisor(uint32_t number, uint32_t most)
{
    uint32_t divisor = MAX(MIN(number, most), 1);
    while (number % divisor != 0) {
        divisor--;
    }
    return divisor;
}

static wattif_status choose_groups(const struct machine_topology *given, uint32_t leaves,
                                   uint32_t radix, struct fattree *tree, struct topology *topology,
                                   wattif_error *err)
{
    bool wants_groups = given->groups || given->group_size || given->core_links;
    tree->levels = count_or(given->levels, wants_groups || leaves > radix ? 3
                                           : leaves > 1 || given->spines  ? 2
                                                                          : 1);
    if (tree->levels < 3 && wants_groups) {
        return error_set(err, WATTIF_EINPUT,
                         "only a fat tree of three levels has groups; set topology.levels to 3");
    }
    tree->group_leaves = tree->levels == 1 ? 1 : leaves;
    if (tree->levels == 3) {
        uint32_t usual = given->groups ? CEIL_DIV(leaves, given->groups) : radix / 2;
        tree->group_leaves = count_or(given->group_size, usual);
        topology->groups = count_or(given->groups, CEIL_DIV(leaves, tree->group_leaves));
    }
    if (topology->groups > UINT16_MAX) {
        return error_set(err, WATTIF_EINPUT,
                         "the tree would have over %d groups; raise topology.group_size",
                         UINT16_MAX);
    }
    return WATTIF_OK;
}

// Unless told otherwise, upper switches are as few as can be without more ports than a leaf.
static wattif_status choose_wiring(const struct machine_topology *given, uint32_t radix,
                                   struct fattree *tree, uint32_t groups, wattif_error *err)
{
    if (tree->levels == 1) {
        tree->leaf_uplinks = 0;
        return WATTIF_OK;
    }
    uint32_t downlinks = tree->levels == 2 ? radix : radix / 2;
    uint32_t usual_links = largest_divisor(tree->leaf_uplinks, downlinks / tree->group_leaves);
    tree->group_spines = count_or(given->spines, tree->leaf_uplinks / usual_links);
    if (tree->leaf_uplinks % tree->group_spines != 0) {
        return error_set(err, WATTIF_EINPUT,
                         "topology.spines: %u spines cannot share a leaf's %u uplinks equally",
                         tree->group_spines, tree->leaf_uplinks);
    }
    tree->leaf_links = tree->leaf_uplinks / tree->group_spines;
    tree->spine_uplinks = tree->levels == 3 ? tree->group_leaves * tree->leaf_links : 0;
    tree->plane_spines =
        count_or(given->core_links, largest_divisor(tree->group_spines, radix / groups));
    if (tree->group_spines % tree->plane_spines != 0) {
        return error_set(err, WATTIF_EINPUT,
                         "topology.core_links: %u does not divide the %u spines of a group",
                         tree->plane_spines, tree->group_spines);
    }
    return WATTIF_OK;
}

static void summarise(const struct fattree *tree, struct topology *topology)
{
    if (tree->levels == 1) {
        topology->summary = label_format("fat tree of one switch");
        return;
    }
    topology->summary =
        label_format("%u-level fat tree (leaves: %u, with %u down and %u up; spines: %u",
                     tree->levels, tree->leaves, topology->nodes_per_switch, tree->leaf_uplinks,
                     tree->first_core - tree->leaves);
    if (tree->levels == 3) {
        label_append(&topology->summary, "; groups: %u; cores: %u", topology->groups,
                     topology->switches - tree->first_core);
    }
    label_append(&topology->summary, ")");
}

static const struct topology_ops tabled_topology;

static wattif_status build(const struct machine_topology *given, struct topology *topology,
                           wattif_error *err)
{
    uint32_t slots = topology->nodes_per_switch;
    double uplinks = round(slots / quantity_or(given->taper, 1));
    struct fattree tree = {.leaf_uplinks = (uint32_t)MAX(uplinks, 1), .plane_spines = 1};
    uint32_t leaf_radix = slots + tree.leaf_uplinks;
    wattif_status status =
        choose_groups(given, CEIL_DIV(topology->nodes, slots), leaf_radix, &tree, topology, err);
    if (status == WATTIF_OK) {
        status = choose_wiring(given, leaf_radix, &tree, topology->groups, err);
    }
    if (status != WATTIF_OK) {
        return status;
    }
    double leaves = (double)topology->groups * tree.group_leaves;
    double spines = (double)topology->groups * tree.group_spines;
    double cores = (double)tree.group_spines / tree.plane_spines * tree.spine_uplinks;
    double spine_radix = (double)tree.group_leaves * tree.leaf_links + tree.spine_uplinks;
    double core_radix = cores > 0 ? (double)topology->groups * tree.plane_spines : 0;
    status = topology_set_size(topology, leaves, leaves + spines + cores,
                               MAX(leaf_radix, MAX(spine_radix, core_radix)), err);
    if (status != WATTIF_OK) {
        return status;
    }
    tree.leaves = (uint32_t)leaves;
    tree.first_core = (uint32_t)(leaves + spines);
    struct fattree *shape = malloc(sizeof tree + tree.first_core * sizeof *tree.group_of);
    if (!shape) {
        return error_no_memory(err);
    }
    *shape = tree;
    for (uint32_t id = 0; id < tree.first_core; id++) {
        uint32_t spine_group = (id - tree.leaves) / MAX(tree.group_spines, 1);
        shape->group_of[id] = (uint16_t)(id < tree.leaves ? id / tree.group_leaves : spine_group);
    }
    topology->shape = shape;
    summarise(shape, topology);
    if (!*given->tables || topology->routing != ROUTING_STATIC) {
        return WATTIF_OK;
    }
    topology->ops = &tabled_topology;
    return route_tables_read(given->tables, tree.first_core, topology, err);
}

// A switch's down ports come first, each set in the order of the switches it leads to.
static struct wire wire(const struct topology *topology, uint32_t id, uint32_t port)
{
    const struct fattree *tree = topology->shape;
    if (id < tree->leaves) {
        uint32_t up = port - topology->nodes_per_switch;
        uint32_t first_spine = tree->leaves + tree->group_of[id] * tree->group_spines;
        return up < tree->leaf_uplinks
                   ? (struct wire){LINK_LOCAL, first_spine + up / tree->leaf_links}
                   : (struct wire){LINK_NONE, 0};
    }
    if (id < tree->first_core) {
        uint32_t down = tree->group_leaves * tree->leaf_links;
        uint32_t plane = (id - tree->leaves) % tree->group_spines / tree->plane_spines;
        if (port < down) {
            uint32_t first_leaf = tree->group_of[id] * tree->group_leaves;
            return (struct wire){LINK_LOCAL, first_leaf + port / tree->leaf_links};
        }
        return (struct wire){port - down < tree->spine_uplinks ? LINK_GLOBAL : LINK_NONE,
                             tree->first_core + plane * tree->spine_uplinks + port - down};
    }
    uint32_t group = port / tree->plane_spines;
    uint32_t plane = (id - tree->first_core) / tree->spine_uplinks;
    uint32_t spine = plane * tree->plane_spines + port % tree->plane_spines;
    return (struct wire){group < topology->groups ? LINK_GLOBAL : LINK_NONE,
                         tree->leaves + group * tree->group_spines + spine};
}

// Searches from a random port, so that ties fall at random.
static uint32_t least_loaded(const struct router *router, uint32_t first, uint32_t count)
{
    uint32_t start = random_below(router->random, count);
    uint64_t best = UINT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        // A fat tree has one virtual channel.
        const struct channel *channel = &router->channels[first + i];
        uint32_t load = (uint32_t)(channel->load - (channel->credit_at <= router->now));
        uint64_t rank = (uint64_t)load << 32 | (i - start);
        best = MIN(best, rank);
    }
    return first + ((uint32_t)best + start);
}

static struct hop route(const struct topology *topology, const struct router *router,
                        struct heading *heading, uint32_t slot)
{
    const struct fattree *tree = topology->shape;
    uint32_t id = router->id;
    uint32_t group = tree->group_of[heading->to_switch];
    uint32_t first = topology->nodes_per_switch;
    uint32_t count = tree->leaf_uplinks;
    uint32_t spread = 1; // of destinations over ports, at the levels below
    if (id >= tree->first_core) {
        first = group * tree->plane_spines;
        count = tree->plane_spines;
        heading->state = 1;
    } else if (id >= tree->leaves) {
        bool must_climb = topology->routing == ROUTING_NONMINIMAL && tree->levels == 3;
        if (tree->group_of[id] != group || (must_climb && heading->state == 0)) {
            first = tree->group_leaves * tree->leaf_links;
            count = tree->spine_uplinks;
            spread = tree->leaf_uplinks;
        } else {
            first = (heading->to_switch - group * tree->group_leaves) * tree->leaf_links;
            count = tree->leaf_links;
        }
    }
    if (count == 1) {
        return (struct hop){.port = first};
    }
    if (topology->routing == ROUTING_ADAPTIVE) {
        return (struct hop){.port = least_loaded(router, first, count)};
    }
    if (topology->routing == ROUTING_NONMINIMAL) {
        return (struct hop){.port = first + random_below(router->random, count)};
    }
    // A core sends down to the spine with the place that the packet came up by.
    uint32_t node = heading->to_switch * topology->nodes_per_switch + slot;
    spread = id >= tree->first_core ? tree->leaf_links : spread;
    return (struct hop){.port = first + node / spread % count};
}

static struct label name(const struct topology *topology, uint32_t id)
{
    const struct fattree *tree = topology->shape;
    if (id < tree->leaves) {
        return label_format("leaf %u", id);
    }
    return id < tree->first_core ? label_format("spine %u", id - tree->leaves)
                                 : label_format("core %u", id - tree->first_core);
}

// A row for each level. No dot holds part of one group and part of another.
static void draw(const struct topology *topology, struct drawing *drawing)
{
    static const char *const names[] = {"leaves", "spines", "cores"};
    const struct fattree *tree = topology->shape;
    const uint32_t firsts[] = {0, tree->leaves, tree->first_core, topology->switches};
    const uint32_t groups[] = {tree->group_leaves, tree->group_spines, tree->spine_uplinks};
    uint32_t room = drawing->room / (topology->switches > drawing->room ? tree->levels : 1);
    for (uint32_t level = 0; level < MIN(tree->levels, COUNT_OF(names)); level++) {
        uint32_t count = firsts[level + 1] - firsts[level];
        uint32_t merged = CEIL_DIV(count, room);
        while (count > groups[level] && groups[level] % merged && merged % groups[level]) {
            merged++;
        }
        for (uint32_t i = 0; i < count; i++) {
            drawing->dot_of[firsts[level] + i] = (uint16_t)(drawing->dot_count + i / merged);
        }
        double y = -0.4 * level / MAX(tree->levels - 1, 1);
        for (uint32_t i = 0, dots = CEIL_DIV(count, merged); i < dots; i++) {
            drawing->dots[drawing->dot_count++] = (struct spot){(i + 0.5) / dots, y};
        }
        if (tree->levels > 1) {
            drawing_add_caption(drawing, (struct spot){-0.06, y}, label_format("%s", names[level]));
        }
    }
}

const struct topology_ops fattree_topology = {
    .keys = "levels taper spines core_links group_size groups tables",
    .build = build,
    .wire = wire,
    .route = route,
    .name = name,
    .draw = draw,
};

static const struct topology_ops tabled_topology = {
    .wire = wire, .route = route_tables_follow, .name = name, .draw = draw};
