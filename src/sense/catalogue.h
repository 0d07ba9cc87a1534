// SPDX-License-Identifier: BSD-3-Clause
// What can be counted on this machine, and what stands in the way of the rest.
#ifndef WATTIF_SENSE_CATALOGUE_H
#define WATTIF_SENSE_CATALOGUE_H

#include "base/text.h"

enum event_kind { EVENT_SOFTWARE, EVENT_GENERIC, EVENT_PRESET, EVENT_NATIVE, EVENT_KINDS };
extern const char *const event_kind_names[EVENT_KINDS];

// Its texts last only for the visit.
struct catalogue_entry {
    const char *name; // as --events takes it
    enum event_kind kind;
    const char *description;
};

typedef void catalogue_visitor(const struct catalogue_entry *entry, void *context);

// Visits every event that really opens here, kind by kind.
void catalogue_visit(catalogue_visitor *visit, void *context);

enum facility {
    FACILITY_SOFTWARE_EVENTS,
    FACILITY_HARDWARE_COUNTERS,
    FACILITY_KERNEL_DOMAIN,
    FACILITY_PAPI,
    FACILITY_LIBPFM,
    FACILITIES,
};

struct facility_state {
    const char *name; // "hardware counters"
    bool is_available;
    struct label detail; // what there is, or why there is nothing
    const char *remedy;  // what to ask an administrator, or ""
};

struct facility_state catalogue_state(enum facility facility);

#endif
