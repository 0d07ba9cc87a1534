// SPDX-License-Identifier: BSD-3-Clause
// Starts hwloc with only the parts that find CPUs, caches and memory.
#include "sense/node/hardware.h"

#include <stdbool.h>
#include <stdlib.h>

// Its plugins would load OpenCL and X11 only to find devices, and only a variable stops them.
static bool start_hwloc(hwloc_topology_t *topology)
{
    static const char variable[] = "HWLOC_PLUGINS_PATH";
    bool is_ours = !getenv(variable) && setenv(variable, "", 1) == 0;
    bool is_started = hwloc_topology_init(topology) == 0;
    if (is_ours) {
        unsetenv(variable);
    }
    return is_started;
}

static bool load_topology(hwloc_topology_t topology)
{
    unsigned long flags = HWLOC_TOPOLOGY_FLAG_WHOLE_SYSTEM;
#if HWLOC_API_VERSION >= 0x00020100
    // It would visit every CPU in turn, to learn what the kernel has told already.
    hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
#endif
#if HWLOC_API_VERSION >= 0x00020800
    flags |= HWLOC_TOPOLOGY_FLAG_NO_DISTANCES | HWLOC_TOPOLOGY_FLAG_NO_MEMATTRS |
             HWLOC_TOPOLOGY_FLAG_NO_CPUKINDS;
#endif
    hwloc_topology_set_flags(topology, flags);
    return hwloc_topology_load(topology) == 0;
}

hwloc_topology_t hardware_load(void)
{
    hwloc_topology_t topology = NULL;
    if (!start_hwloc(&topology)) {
        return NULL;
    }
    if (!load_topology(topology)) {
        hwloc_topology_destroy(topology);
        return NULL;
    }
    return topology;
}
