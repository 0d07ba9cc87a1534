// SPDX-License-Identifier: BSD-3-Clause
// Lays out a box of switches.
#include "network/grid.h"

#include <stdlib.h>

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

wattif_status grid_build(const struct machine_topology *given, struct topology *topology,
                         uint32_t (*ports_along)(uint32_t length, uint32_t gap), wattif_error *err)
{
    struct count_list dims =
        given->dims.count ? given->dims
                          : choose_dims(CEIL_DIV(topology->nodes, topology->nodes_per_switch));
    if (dims.count > GRID_MOST_DIMS) {
        return error_set(err, WATTIF_EINPUT, "topology.dims: there can be at most %d dimensions",
                         GRID_MOST_DIMS);
    }
    struct grid head = {.dims = dims.count,
                        .gap = count_or(given->gap, 1),
                        .first_ports = {topology->nodes_per_switch}};
    double switches = 1;
    for (uint32_t d = 0; d < dims.count; d++) {
        switches *= dims.items[d];
        head.first_ports[d + 1] = head.first_ports[d] + ports_along(dims.items[d], head.gap);
        label_append(&topology->summary, "%u%s", dims.items[d], d + 1 < dims.count ? "x" : "");
    }
    wattif_status status =
        topology_set_size(topology, switches, switches, head.first_ports[dims.count], err);
    if (status != WATTIF_OK) {
        return status;
    }
    struct grid *grid = malloc(sizeof *grid + sizeof(uint16_t) * dims.count * topology->switches);
    if (!grid) {
        return error_no_memory(err);
    }
    *grid = head;
    for (uint32_t d = 0, stride = 1; d < dims.count; stride *= dims.items[d++]) {
        grid->lengths[d] = dims.items[d];
        grid->strides[d] = stride;
        for (uint32_t id = 0; id < topology->switches; id++) {
            grid->coordinates[id * dims.count + d] = (uint16_t)(id / stride % dims.items[d]);
        }
    }
    topology->shape = grid;
    return WATTIF_OK;
}

struct label grid_name(const struct topology *topology, uint32_t id)
{
    const struct grid *grid = topology->shape;
    struct label label = label_format("switch (");
    for (uint32_t d = 0; d < grid->dims; d++) {
        label_append(&label, "%u%c", grid->coordinates[id * grid->dims + d],
                     d + 1 < grid->dims ? ',' : ')');
    }
    return label;
}
