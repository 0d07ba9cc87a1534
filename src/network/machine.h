// SPDX-License-Identifier: BSD-3-Clause
// A machine: a topology, its links, its nodes and its MPI costs. YAML files, CODES files and
// presets all fill in this one structure, and machine_settings describes every field.
#ifndef WATTIF_NETWORK_MACHINE_H
#define WATTIF_NETWORK_MACHINE_H

#include <stdbool.h>
#include <stdio.h>

#include "base/notes.h"
#include "base/settings.h"

enum topology_kind {
    TOPOLOGY_UNSET,
#define TOPOLOGY(constant, stem, spellings) TOPOLOGY_##constant,
#include "network/topologies/topologies.def"
#undef TOPOLOGY
};
enum routing {
    ROUTING_AUTO,
    ROUTING_STATIC,
    ROUTING_NONMINIMAL,
    ROUTING_ADAPTIVE,
    ROUTING_PROGRESSIVE
};
enum switching { SWITCHING_CUT_THROUGH, SWITCHING_STORE_AND_FORWARD };
enum scheduler { SCHEDULER_FCFS, SCHEDULER_ROUND_ROBIN, SCHEDULER_FCFS_FULL };
enum rail_select { RAIL_DEDICATED, RAIL_ADAPTIVE };
enum rank_order { ORDER_FILL, ORDER_DEAL };
enum collective_choice { COLLECTIVES_MPICH, COLLECTIVES_OPENMPI, COLLECTIVES_TRACER };
enum mpi_progress { PROGRESS_IN_CALLS, PROGRESS_BACKGROUND, PROGRESS_IN_WAITS };
enum rendezvous { RENDEZVOUS_BY_SENDER, RENDEZVOUS_BY_RECEIVER };

struct machine_topology {
    enum topology_kind kind;
    enum routing routing;
    uint32_t nodes;
    uint32_t nodes_per_switch;
    uint32_t rails;
    bool has_card_per_rail;
    struct count_list dims;
    uint32_t levels;
    double taper;
    uint32_t spines;
    uint32_t core_links;
    uint32_t group_size;
    uint32_t groups;
    uint32_t global_links;
    uint32_t gap;
    uint32_t q;
    struct count_list generators[2];
    char file[SETTING_TEXT_BYTES];
    char tables[SETTING_TEXT_BYTES];
};

// What may differ between the links to nodes, those between groups, and the rest.
struct machine_cable {
    double bytes_per_s;
    double latency_s;
    double buffer_bytes;
};

struct machine_link {
    struct machine_cable local;
    struct machine_cable global;
    struct machine_cable node;
    uint32_t packet_bytes;
    double header_bytes;
    enum switching switching;
    struct curve efficiency;
};

struct machine_node {
    uint32_t ranks;
    enum rank_order order;
    double speed;
    double counts_per_s; // of a trace's counter
    double injection_bytes_per_s;
    double message_gap_s;
    uint32_t queues;
    enum scheduler scheduler;
    enum rail_select rail_select;
    double rail_limit_bytes;
    double memory_bytes_per_s;
    struct curve memory_efficiency;
    double memory_latency_s;
    double eager_limit_bytes;
    double overhead_s;
    uint32_t copy_queues;
    double copy_limit_bytes;
    double hertz;
    double nominal_hertz;
    double least_hertz;
    double step_hertz;
    struct count_list listed_megahertz;
    double clocked_share; // of computing time
};

// A figure that is not given is NAN, and what it stands for is then left out of the energy.
struct machine_power {
    double node_watts;
    double core_watts;
    double waiting_watts;
    double exponent;
    uint32_t cores_per_rank;
    double switch_watts;
    double cable_watts;
    double nanojoules_per_byte;
};

struct machine_mpi {
    double eager_limit_bytes;
    enum collective_choice collectives;
    enum mpi_progress progress;
    enum rendezvous rendezvous;
    double overhead_s;
    double nic_delay_s;
    double rendezvous_delay_s;
    double send_buffer_bytes;
    double copy_bytes_per_s;
    double reduce_bytes_per_s;
};

// TraceR's ways of counting time, which a CODES file switches on.
struct machine_conventions {
    bool full_packets;
    bool full_empty_packets;
    bool latency_blocks_link;
    bool latency_per_switch;
    bool injection_per_link;
    bool free_ejection;
    bool own_rail_first;
    bool eager_costs;
};

struct machine {
    struct machine_topology topology;
    struct machine_link link;
    struct machine_node node;
    struct machine_mpi mpi;
    struct machine_power power;
    struct machine_conventions conventions;
};

extern const struct settings machine_settings;

struct preset {
    const char *name;
    const char *summary;
    const char *yaml;
};

extern const struct preset machine_presets[];
extern const size_t machine_preset_count;

// `name` is a YAML file, a CODES file or a preset; an existing file wins.
wattif_status machine_load(const char *name, struct machine *out, struct notes *notes,
                           wattif_error *err);

// Makes a path in a machine file start from that file's folder. False if it gets too long.
bool machine_anchor_path(const char *machine_file, char path[SETTING_TEXT_BYTES]);

// These change the settings that `text` gives. `origin` names it in messages.
wattif_status machine_read_yaml(const char *origin, const char *text, struct machine *machine,
                                wattif_error *err);
wattif_status machine_read_codes(const char *origin, const char *text, struct machine *machine,
                                 struct notes *notes, wattif_error *err);

// Writes the settings that differ from their defaults, so that they read back exactly.
void machine_write_yaml(const struct machine *machine, FILE *file);

#endif
