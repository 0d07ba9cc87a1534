// SPDX-License-Identifier: BSD-3-Clause
// Rails: whole copies of one network, which meet only at the nodes.
#ifndef WATTIF_NETWORK_RAILS_H
#define WATTIF_NETWORK_RAILS_H

#include "network/topology.h"

// As topology_build, for settings with more than one rail.
wattif_status rails_build(const struct machine_topology *given, uint32_t needed_nodes,
                          struct topology *out, wattif_error *err);

#endif
