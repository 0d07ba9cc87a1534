// SPDX-License-Identifier: BSD-3-Clause
// The events that the kernel names alike on every CPU, under the names that perf gives them.
#ifndef WATTIF_SENSE_GENERIC_H
#define WATTIF_SENSE_GENERIC_H

#include "sense/code.h"

struct generic_event {
    const char *name;
    const char *aliases; // with spaces between them
    uint32_t type;
    uint32_t config;
    const char *description;
};

extern const struct generic_event generic_events[];
extern const size_t generic_event_count;

// Takes any letter case, '_' for '-', and "perf::" in front. NULL if there is none.
const struct generic_event *generic_find(const char *name);

// Clocks, switches and migrations belong to no domain, and get the one in which they count.
struct code code_for_any_domain(struct code code);

#endif
