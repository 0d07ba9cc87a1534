// SPDX-License-Identifier: BSD-3-Clause
// Dividing a host's CPUs among programs: a pure function, so all who call it agree.
#ifndef WATTIF_CORES_SPLIT_H
#define WATTIF_CORES_SPLIT_H

#include <stddef.h>

#include "cores/layout.h"

struct claim {
    struct cpus allocation;
    uint32_t wanted; // 0 while it sleeps
};

enum grant_reason {
    GRANT_ALL,
    GRANT_FAIR,
    GRANT_DEMAND,
    GRANT_CROWDED,
    GRANT_ASLEEP,
    GRANT_REASONS
};
extern const char *const grant_reason_names[GRANT_REASONS];

struct grant {
    struct cpus held; // by no other
    struct cpus mask; // where it may run: more than it holds if it is crowded or asleep
    uint32_t reason;
};

// The shares are max-min fair within the allocations, and what nobody wants is spread likewise,
// over sleepers last. They are whole cores if each program that is awake can have one. If one
// cannot even have a CPU, nobody holds those of its allocation, and all may run there.
// Earlier claims get earlier stretches of the layout. False when memory runs out.
bool split_cpus(const struct layout *layout, const struct claim *claims, size_t count,
                struct grant *grants);

#endif
