// SPDX-License-Identifier: BSD-3-Clause
// Loading hwloc's picture of this node quickly.
#ifndef WATTIF_SENSE_NODE_HARDWARE_H
#define WATTIF_SENSE_NODE_HARDWARE_H

#include <hwloc.h>

// The whole node, whatever the cgroup allows, without its devices; or NULL. The caller destroys it.
// For a moment it changes the environment, so no other thread may be using that.
hwloc_topology_t hardware_load(void);

#endif
