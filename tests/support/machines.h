// SPDX-License-Identifier: BSD-3-Clause
// Machines for tests: from YAML text, or at random.
#ifndef WATTIF_TESTS_SUPPORT_MACHINES_H
#define WATTIF_TESTS_SUPPORT_MACHINES_H

#include "base/random.h"
#include "network/machine.h"

struct machine machine_from(const char *yaml);

// A small machine of any kind and routing, with the smallest buffers that are legal.
// Its size is open or at least `nodes`.
struct machine random_machine(struct random *random, uint32_t nodes);

#endif
