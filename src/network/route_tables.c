// SPDX-License-Identifier: BSD-3-Clause
// Reads and follows forwarding tables in CODES' format. A file is named for its switch's GUID, and
// has a line for each node, with that node's GUID and a port counted from 1.
#include "network/route_tables.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/textfile.h"

// The upper half of a GUID is this for a node, and a switch's level plus one.
enum { NODE_GUID = 64, MOST_ENTRIES = 1 << 28 };

struct tables {
    const char *folder;
    uint32_t first_core;
    struct topology *tree;
};

static uint32_t places(const struct topology *tree)
{
    return tree->node_switches * tree->nodes_per_switch;
}

// The port plus one; 0 if the table has none.
static uint16_t *entry(const struct topology *tree, uint32_t id, uint32_t node)
{
    return &tree->routes[(size_t)id * places(tree) + node];
}

static struct path table_path(const struct tables *tables, uint32_t id)
{
    uint32_t level = (id >= tables->tree->node_switches) + (id >= tables->first_core);
    return path_join(tables->folder, label_format("0x%08x%08x.lft", level + 1, id).text);
}

static wattif_status read_line(const struct topology *tree, uint32_t id, char *line,
                               wattif_error *err)
{
    line[strcspn(line, "#")] = '\0';
    line = text_trim(line);
    if (!*line) {
        return WATTIF_OK;
    }
    char *port_text = NULL;
    char *end = NULL;
    uint64_t guid = strtoull(line, &port_text, 16);
    uint64_t port = strtoull(port_text, &end, 10);
    if (end == port_text || *end) {
        return error_set(err, WATTIF_EINPUT,
                         "expected a node's GUID and a port, as in '0x0000004000000000 1'");
    }
    // Subnet managers also list routes to switches, which no message takes.
    if (guid >> 32 != NODE_GUID) {
        return WATTIF_OK;
    }
    uint32_t node = (uint32_t)guid;
    if (node >= places(tree) || port < 1 || port > tree->radix) {
        return error_set(err, WATTIF_EINPUT,
                         "node %u by port %" PRIu64 " is out of range; nodes are 0 to %u, and "
                         "ports 1 to %u",
                         node, port, places(tree) - 1, tree->radix);
    }
    *entry(tree, id, node) = (uint16_t)port;
    return WATTIF_OK;
}

static wattif_status read_table(const struct tables *tables, uint32_t id, wattif_error *err)
{
    struct path path = table_path(tables, id);
    char *text = NULL;
    wattif_status status = textfile_read(path.text, &text, err);
    if (status != WATTIF_OK) {
        error_append(err, "; static routing from files needs this table for %s",
                     tables->tree->ops->name(tables->tree, id).text);
        return status;
    }
    unsigned line = 0;
    for (char *rest = text; rest && status == WATTIF_OK; line++) {
        status = read_line(tables->tree, id, strsep(&rest, "\n"), err);
    }
    if (status != WATTIF_OK) {
        error_prefix(err, "%s:%u: ", path.text, line);
    }
    free(text);
    return status;
}

// Higher levels have higher numbers.
static wattif_status check_route(const struct tables *tables, uint32_t id, uint32_t node,
                                 wattif_error *err)
{
    const struct topology *tree = tables->tree;
    for (bool is_falling = false; id != node / tree->nodes_per_switch;) {
        uint32_t port = *entry(tree, id, node);
        struct wire wire = port ? topology_wire(tree, id, port - 1) : (struct wire){0};
        const char *fault = !port                          ? "is missing; add it"
                            : wire.kind < LINK_LOCAL       ? "does not lead to it; change its port"
                            : is_falling && wire.peer > id ? "goes up after going down, which can "
                                                             "deadlock; change the way here"
                                                           : NULL;
        if (fault) {
            return error_set(err, WATTIF_EINPUT, "%s: the route to node %u %s",
                             table_path(tables, id).text, node, fault);
        }
        is_falling = wire.peer < id;
        id = wire.peer;
    }
    return WATTIF_OK;
}

wattif_status route_tables_read(const char *folder, uint32_t first_core, struct topology *tree,
                                wattif_error *err)
{
    uint64_t entries = (uint64_t)tree->switches * places(tree);
    if (entries > MOST_ENTRIES || tree->radix > UINT16_MAX) {
        return error_set(err, WATTIF_EINPUT,
                         "%s: the tables would have %s entries for %u ports; the limits are %d and "
                         "%d, so let the routes be computed",
                         folder, format_count(entries).text, tree->radix, MOST_ENTRIES, UINT16_MAX);
    }
    tree->routes = calloc(entries, sizeof *tree->routes);
    if (!tree->routes) {
        return error_no_memory(err);
    }
    struct tables tables = {folder, first_core, tree};
    wattif_status status = WATTIF_OK;
    for (uint32_t id = 0; id < tree->switches && status == WATTIF_OK; id++) {
        status = read_table(&tables, id, err);
    }
    for (uint32_t leaf = 0; leaf < tree->node_switches && status == WATTIF_OK; leaf++) {
        for (uint32_t node = 0; node < places(tree) && status == WATTIF_OK; node++) {
            status = check_route(&tables, leaf, node, err);
        }
    }
    return status;
}

struct hop route_tables_follow(const struct topology *tree, const struct router *router,
                               struct heading *heading, uint32_t slot)
{
    uint32_t node = heading->to_switch * tree->nodes_per_switch + slot;
    return (struct hop){.port = *entry(tree, router->id, node) - 1U};
}
