// SPDX-License-Identifier: BSD-3-Clause
// Sorts links into bundles between the dots of a drawing.
#include "replay/link_map.h"

#include <stdlib.h>
#include <string.h>

// With more, one pass over them must do.
enum { MOST_PORTS_TO_RETRY = 1 << 15 };

static inline void add_link(struct link_map *map, struct bundle *bundle, const struct port *port,
                            double bins_per_ps)
{
    struct link_census *census = &map->kinds[port->kind];
    bundle->links++;
    census->links++;
    if (port->busy_ps == 0) {
        return;
    }
    bundle->bytes += port->bytes;
    bundle->most_busy_ps = MAX(bundle->most_busy_ps, port->busy_ps);
    census->bytes += port->bytes;
    census->busy_ps += (double)port->busy_ps;
    census->most_busy_ps = MAX(census->most_busy_ps, port->busy_ps);
    uint32_t bin = (uint32_t)((double)port->busy_ps * bins_per_ps);
    census->histogram[MIN(bin, LINK_MAP_BINS - 1)]++;
}

static bool is_limited(const struct fabric *fabric, const struct port *port)
{
    return port->kind != LINK_NONE && fabric->classes[port->kind].ps_per_byte > 0;
}

static void add_links(struct link_map *map, const struct fabric *fabric, double bins_per_ps)
{
    const struct topology *topology = &fabric->topology;
    const struct drawing *drawing = &map->drawing;
    uint32_t index = 0;
    for (uint32_t id = 0; id < topology->switches; id++) {
        struct bundle *own = &map->bundles[(size_t)drawing->dot_of[id] * map->ways];
        for (uint32_t i = 0; i < topology->radix; i++, index++) {
            const struct port *port = &fabric->ports[index];
            if (is_limited(fabric, port)) {
                uint32_t way = port->kind == LINK_TO_NODE ? WAY_TO_NODES
                               : drawing->spoke_count
                                   ? WAY_FIRST + i - topology->nodes_per_switch
                                   : WAY_FIRST + (uint32_t)drawing->dot_of[port->peer];
                add_link(map, &own[way], port, bins_per_ps);
            }
        }
    }
    for (; index < fabric->port_count; index++) {
        const struct port *port = &fabric->ports[index];
        if (is_limited(fabric, port)) {
            struct bundle *own = &map->bundles[(size_t)drawing->dot_of[port->peer] * map->ways];
            add_link(map, &own[WAY_FROM_NODES], port, bins_per_ps);
        }
    }
}

static bool fits(const struct link_map *map)
{
    size_t count = 0;
    for (size_t i = 0; i < (size_t)map->drawing.dot_count * map->ways; i++) {
        count += map->bundles[i].links > 0;
    }
    return count <= LINK_MAP_MOST_BUNDLES;
}

struct link_map *link_map_create(const struct fabric *fabric, ps_t most_busy_ps)
{
    struct link_map *map = calloc(1, sizeof *map);
    uint16_t *dot_of = malloc(fabric->topology.switches * sizeof *dot_of);
    for (uint32_t room = DRAWING_MOST_DOTS; map && dot_of; room /= 2) {
        drawing_make(&fabric->topology, room, dot_of, &map->drawing);
        const struct drawing *drawing = &map->drawing;
        map->ways = WAY_FIRST + (drawing->spoke_count ? drawing->spoke_count : drawing->dot_count);
        size_t cells = (size_t)drawing->dot_count * map->ways;
        if (cells > LINK_MAP_MOST_BUNDLES && fabric->port_count > MOST_PORTS_TO_RETRY) {
            continue;
        }
        if (!(map->bundles = calloc(cells, sizeof *map->bundles))) {
            break;
        }
        memset(map->kinds, 0, sizeof map->kinds);
        add_links(map, fabric, LINK_MAP_BINS / (double)MAX(most_busy_ps, 1));
        if (fits(map)) {
            return map;
        }
        free(map->bundles);
    }
    free(dot_of);
    free(map);
    return NULL;
}

void link_map_destroy(struct link_map *map)
{
    if (map) {
        free(map->drawing.dot_of);
        free(map->bundles);
        free(map);
    }
}
