// SPDX-License-Identifier: BSD-3-Clause
// Asks hwloc for the order of the CPUs.
#include "cores/layout.h"

#include "sense/node/hardware.h"

static void add_known(hwloc_topology_t topology, struct layout *layout, struct cpus *known)
{
    hwloc_obj_t last_core = NULL;
    for (hwloc_obj_t unit = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PU, 0); unit;
         unit = unit->next_cousin) {
        hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(topology, HWLOC_OBJ_CORE, unit);
        if (unit->os_index < SET_MOST_CPUS && !cpus_has(known, unit->os_index)) {
            layout->places[layout->count++] =
                (struct layout_place){(uint16_t)unit->os_index, !core || core != last_core};
            cpus_add(known, unit->os_index);
            last_core = core;
        }
    }
}

void layout_read(struct layout *layout)
{
    struct cpus known = {0};
    layout->count = 0;
    // The whole node's, since programs in different cgroups must see the same order.
    hwloc_topology_t topology = hardware_load();
    if (topology) {
        add_known(topology, layout, &known);
        hwloc_topology_destroy(topology);
    }
    for (unsigned cpu = 0; cpu < SET_MOST_CPUS; cpu++) {
        if (!cpus_has(&known, cpu)) {
            layout->places[layout->count++] = (struct layout_place){(uint16_t)cpu, true};
        }
    }
}
