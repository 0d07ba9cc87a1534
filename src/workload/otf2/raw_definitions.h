// SPDX-License-Identifier: BSD-3-Clause
// The global definitions that matter to a replay, as the archive has them.
#ifndef WATTIF_WORKLOAD_OTF2_RAW_DEFINITIONS_H
#define WATTIF_WORKLOAD_OTF2_RAW_DEFINITIONS_H

#include <otf2/otf2.h>

#include "base/array.h"
#include "base/error.h"
#include "base/map.h"
#include "workload/otf2/archive.h"

struct raw_named {
    uint32_t id;
    OTF2_StringRef name;
};

struct raw_location {
    uint64_t id;
    uint64_t events;
    OTF2_LocationGroupRef process;
    OTF2_LocationType type;
};

struct raw_group {
    OTF2_GroupRef id;
    OTF2_GroupType type;
    OTF2_GroupFlag flags;
    uint32_t size;
    uint64_t *members;
};

struct raw_communicator {
    OTF2_CommRef id;
    OTF2_GroupRef local;
    OTF2_GroupRef remote; // OTF2_UNDEFINED_GROUP unless it is an intercommunicator
};

struct raw_definitions {
    uint64_t ticks_per_second;
    ARRAY(char *) strings;
    struct map string_at;
    struct map tree_nodes; // id to (class << 32 | parent)
    struct map processes;  // id to tree node
    ARRAY(struct raw_location) locations;
    ARRAY(struct raw_group) groups; // of the MPI paradigm
    ARRAY(struct raw_communicator) communicators;
    ARRAY(struct raw_named) regions;
    ARRAY(struct raw_named) parameters;
    ARRAY(struct raw_named) attributes;
};

// `out` is zeroed, and is cleared by the caller even after a failure.
wattif_status raw_definitions_read(const struct archive *archive, struct raw_definitions *out,
                                   wattif_error *err);
void raw_definitions_clear(struct raw_definitions *raw);

// "" for a string that is not defined.
const char *raw_string(const struct raw_definitions *raw, OTF2_StringRef id);

#endif
