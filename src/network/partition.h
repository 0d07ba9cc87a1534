// SPDX-License-Identifier: BSD-3-Clause
// Dividing a network among processes.
#ifndef WATTIF_NETWORK_PARTITION_H
#define WATTIF_NETWORK_PARTITION_H

#include "network/fabric.h"

// The process of each place, in an array that the caller frees; NULL when memory runs out.
// `ranks_on` counts the ranks of each switch that has nodes. A node is with its switch.
uint32_t *partition_places(const struct fabric *fabric, const uint32_t *ranks_on,
                           uint32_t processes);

#endif
