// SPDX-License-Identifier: BSD-3-Clause
// An archive's global definitions, with their sparse ids resolved into ranks, hosts and
// communicators.
#ifndef WATTIF_WORKLOAD_OTF2_DEFINITIONS_H
#define WATTIF_WORKLOAD_OTF2_DEFINITIONS_H

#include <otf2/otf2.h>

#include "base/map.h"
#include "workload/otf2/archive.h"
#include "workload/otf2/calls.h"
#include "workload/workload.h"

#define NO_RANK UINT32_MAX

struct location {
    uint64_t id;
    uint64_t events; // as the definition claims
    uint32_t process;
    uint32_t rank;
    bool is_thread; // of a CPU, so it may call MPI
    bool is_main;
};

struct group {
    uint32_t size;
    bool is_self;      // each rank alone; it lists no members
    bool names_world;  // peers in records are world ranks already
    uint32_t *members; // world ranks
    uint64_t *by_rank; // (world rank << 32 | position), sorted
};

struct communicator {
    struct group *local;
    struct group *remote; // of an intercommunicator, in which case either may be the caller's
};

struct region {
    struct call_kind kind;
    uint16_t call; // in call_names
};

struct definitions {
    uint64_t ticks_per_second;
    uint32_t ranks;
    uint32_t hosts;
    uint32_t *host_of;
    bool has_eztrace_regions;

    ARRAY(struct location) locations; // by rank, each rank's main thread first
    ARRAY(struct group) groups;
    ARRAY(struct communicator) communicators;
    ARRAY(struct region) regions;
    ARRAY(char *) call_names;
    // From an id in the archive to an index in the arrays above, for MPI's and TraceR's alone.
    struct map communicator_at;
    struct map region_at;
    struct map name_of_region; // from the id of a program's own region to call_names, if asked for

    // Ids of wattif's additions, or OTF2_UNDEFINED_UINT32.
    OTF2_ParameterRef bytes_to;
    OTF2_ParameterRef bytes_from;
    OTF2_AttributeRef peer;
    OTF2_AttributeRef send_mode;
    OTF2_AttributeRef work;
    OTF2_AttributeRef off_cpu;
};

// `out` is zeroed, and is cleared by the caller even after a failure.
wattif_status definitions_read(const struct archive *archive, bool names_regions,
                               struct definitions *out, wattif_error *err);
void definitions_clear(struct definitions *definitions);

// Where a world rank is in a group, or NO_RANK.
uint32_t group_position(const struct group *group, uint32_t rank);

// The group whose members the peers in `rank`'s records count.
const struct group *communicator_peers(const struct communicator *communicator, uint32_t rank);

// The world rank of a peer in one of `rank`'s records, or NO_RANK.
uint32_t communicator_resolve(const struct definitions *definitions, uint32_t communicator,
                              uint32_t rank, uint32_t peer);

#endif
