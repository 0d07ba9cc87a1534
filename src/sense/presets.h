// SPDX-License-Identifier: BSD-3-Clause
// PAPI's presets: their names, and the events that make them up on this CPU.
#ifndef WATTIF_SENSE_PRESETS_H
#define WATTIF_SENSE_PRESETS_H

#include "base/text.h"
#include "sense/formula.h"

// A weighted sum of events.
struct recipe {
    size_t count; // 0 if there is none
    const char *events[TERMS_MOST];
    double weights[TERMS_MOST];
    const char *description;
};

// The standard names, which are known with or without PAPI. NULL ends them.
extern const char *const preset_names[];

// Its standard spelling, or NULL.
const char *preset_find(const char *name);

// In the kernel's generic events, for the few presets that have an equivalent.
struct recipe preset_generic_recipe(const char *preset);

// These load PAPI at the first call, and are for one thread at a time, like those of native.h.
struct recipe papi_recipe(const char *preset); // in native events
const char *papi_why_missing(void);            // NULL if PAPI has presets for this CPU

#endif
