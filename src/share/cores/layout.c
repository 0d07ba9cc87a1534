// SPDX-License-Identifier: BSD-3-Clause
// Asks hwloc for the order of the CPUs.
#include "cores/layout.h"

#include <hwloc.h>
#include <stdlib.h>

// Its plug-ins find devices, and take longer to load than all the rest.
static hwloc_topology_t start_without_plugins(void)
{
    hwloc_topology_t topology = NULL;
    bool is_chosen = getenv("HWLOC_PLUGINS_PATH") != NULL;
    setenv("HWLOC_PLUGINS_PATH", "", 0);
    int status = hwloc_topology_init(&topology);
    if (!is_chosen) {
        unsetenv("HWLOC_PLUGINS_PATH");
    }
    return status == 0 ? topology : NULL;
}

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
    hwloc_topology_t topology = start_without_plugins();
    if (topology) {
        // Programs in different cgroups must see the same order.
        hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_WHOLE_SYSTEM);
#if HWLOC_API_VERSION >= 0x00020100
        hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
#endif
        if (hwloc_topology_load(topology) == 0) {
            add_known(topology, layout, &known);
        }
        hwloc_topology_destroy(topology);
    }
    for (unsigned cpu = 0; cpu < SET_MOST_CPUS; cpu++) {
        if (!cpus_has(&known, cpu)) {
            layout->places[layout->count++] = (struct layout_place){(uint16_t)cpu, true};
        }
    }
}
