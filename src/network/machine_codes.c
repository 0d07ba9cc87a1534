// SPDX-License-Identifier: BSD-3-Clause
// Makes a machine from a CODES network file, with CODES' defaults, units and conventions.
#include "network/machine.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "network/codes_file.h"

#define REQUIRED NAN

// The first failure sticks and later steps do nothing, so a model reads as a list.
struct reading {
    const char *origin;
    struct codes_file file;
    struct machine *machine;
    struct notes *notes;
    wattif_status status;
    wattif_error *err;
    ARRAY(const char *) asked; // for spelling suggestions
};

static const struct codes_entry *take(struct reading *reading, const char *key)
{
    (void)ARRAY_PUSH(reading->asked, key);
    return codes_file_take(&reading->file, key);
}

PRINTF_LIKE(3, 4)
static void refuse(struct reading *reading, const char *key, const char *format, ...)
{
    if (reading->status != WATTIF_OK) {
        return;
    }
    reading->status = WATTIF_EINPUT;
    va_list args;
    va_start(args, format);
    vsnprintf(reading->err->text, sizeof reading->err->text, format, args);
    va_end(args);
    const struct codes_entry *entry = take(reading, key);
    struct label line = entry ? label_format(":%u", entry->line) : (struct label){""};
    error_prefix(reading->err, "%s%s: %s: ", reading->origin, line.text, key);
}

static const char *word(struct reading *reading, const char *key, const char *otherwise)
{
    const struct codes_entry *entry = take(reading, key);
    if (!entry && !otherwise) {
        refuse(reading, key, "this key is missing; add it");
    }
    return entry ? entry->value : otherwise ? otherwise : "";
}

static double number(struct reading *reading, const char *key, double otherwise)
{
    const char *text = word(reading, key, isnan(otherwise) ? NULL : "");
    double value = otherwise;
    wattif_error cause;
    if ((*text || isnan(otherwise)) && units_parse(text, UNIT_NONE, &value, &cause) != WATTIF_OK) {
        refuse(reading, key, "%s", cause.text);
    }
    return value;
}

static uint32_t count(struct reading *reading, const char *key, double otherwise)
{
    double value = number(reading, key, otherwise);
    if (!(value >= 1 && value <= 0x1p24) || value != floor(value)) {
        refuse(reading, key, "%g is not a whole number from 1 to 16777216", value);
        return 1;
    }
    return (uint32_t)value;
}

// Sets one of our settings, and blames the file's `key` if the value is out of range.
PRINTF_LIKE(4, 5)
static void set(struct reading *reading, const char *key, const char *setting, const char *format,
                ...)
{
    wattif_error text;
    wattif_error cause;
    va_list args;
    va_start(args, format);
    vsnprintf(text.text, sizeof text.text, format, args);
    va_end(args);
    if (settings_assign(&machine_settings, reading->machine, setting, text.text, &cause)) {
        refuse(reading, key, "%s", cause.text);
    }
}

static void copy(struct reading *reading, const char *key, const char *setting, double otherwise,
                 const char *unit)
{
    set(reading, key, setting, "%.15g%s", number(reading, key, otherwise), unit);
}

static void expect(struct reading *reading, const char *key, double expected, const char *why)
{
    double value = number(reading, key, expected);
    if (value != expected) {
        refuse(reading, key, "it is %g, but must be %g (%s)", value, expected, why);
    }
}

static void note_no_effect(struct reading *reading, const char *key, const char *why)
{
    const struct codes_entry *entry = take(reading, key);
    if (entry) {
        notes_add(reading->notes, "%s:%u: %s has no effect%s", reading->origin, entry->line, key,
                  why);
    }
}

static void read_torus(struct reading *reading)
{
    struct machine *machine = reading->machine;
    set(reading, "dim_length", "topology.dims", "%s", word(reading, "dim_length", NULL));
    double switches = 1;
    for (uint32_t i = 0; i < machine->topology.dims.count; i++) {
        switches *= machine->topology.dims.items[i];
    }
    expect(reading, "n_dims", machine->topology.dims.count, "the length of dim_length");
    expect(reading, "repetitions", switches, "the product of dim_length");
    expect(reading, "modelnet_torus", 1, "each node is a router");
    machine->topology.nodes_per_switch = 1;
    copy(reading, "link_bandwidth", "link.bandwidth", 2, "GiB/s");
    copy(reading, "cn_bandwidth", "node.injection", 20, "GiB/s");
    copy(reading, "buffer_size", "link.buffer", 2048, "B");
    if (strcasecmp(word(reading, "routing", "static"), "static") != 0) {
        note_no_effect(reading, "routing", " on a CODES torus; --set topology.routing changes it");
    }
    machine->conventions.full_packets = true;
    machine->conventions.injection_per_link = true;
    machine->conventions.latency_blocks_link = true;
}

static void read_dragonfly(struct reading *reading)
{
    uint32_t routers = count(reading, "num_routers", 4);
    uint32_t nodes = routers / 2;
    uint32_t repetitions = count(reading, "repetitions", REQUIRED);
    double most_groups = (double)routers * nodes + 1;
    if (repetitions % routers != 0 || repetitions > most_groups * routers) {
        refuse(reading, "repetitions", "%u routers are not up to %.0f whole groups of %u",
               repetitions, most_groups, routers);
    }
    expect(reading, "modelnet_dragonfly", nodes, "half of num_routers");
    expect(reading, "modelnet_dragonfly_router", 1, "a repetition is one router");
    set(reading, "num_routers", "topology.group_size", "%u", routers);
    set(reading, "num_routers", "topology.nodes_per_switch", "%u", nodes);
    set(reading, "repetitions", "topology.groups", "%u", repetitions / routers);
    reading->machine->topology.global_links = 1;
    const char *routing = word(reading, "routing", NULL);
    set(reading, "routing", "topology.routing", "%s",
        strcasecmp(routing, "prog-adaptive") == 0 ? "progressive" : routing);
    copy(reading, "local_bandwidth", "link.bandwidth", 5.25, "GiB/s");
    copy(reading, "global_bandwidth", "link.global_bandwidth", 4.7, "GiB/s");
    copy(reading, "cn_bandwidth", "link.node_bandwidth", 5.25, "GiB/s");
    copy(reading, "local_vc_size", "link.buffer", 1024, "B");
    copy(reading, "global_vc_size", "link.global_buffer", 2048, "B");
    copy(reading, "cn_vc_size", "link.node_buffer", 1024, "B");
}

static void read_fattree_shape(struct reading *reading)
{
    uint32_t levels = count(reading, "num_levels", REQUIRED);
    uint32_t leaves = count(reading, "switch_count", REQUIRED);
    uint32_t radix = count(reading, "switch_radix", REQUIRED);
    double taper = number(reading, "tapering", 1);
    set(reading, "tapering", "topology.taper", "%.15g", taper);
    if (reading->status != WATTIF_OK) {
        return;
    }
    uint32_t uplinks = (uint32_t)(radix / (taper + 1));
    uint32_t nodes = (uint32_t)(taper * uplinks);
    expect(reading, "repetitions", leaves, "switch_count");
    expect(reading, "modelnet_fattree", nodes, "the nodes on a leaf of this radix and tapering");
    expect(reading, "fattree_switch", levels, "num_levels");
    set(reading, "switch_radix", "topology.nodes_per_switch", "%u", nodes);
    set(reading, "switch_count", "topology.nodes", "%.0f", (double)leaves * nodes);
    reading->machine->topology.levels = levels;
    uint32_t pod = MAX(radix / 2, 1);
    if (levels == 2) {
        uint32_t spines = MAX((uint32_t)(leaves / (taper + 1)), 1);
        if (leaves > pod) {
            refuse(reading, "switch_count", "two levels of radix %u hold %u leaves at most", radix,
                   pod);
        }
        set(reading, "switch_count", "topology.spines", "%u", spines);
        set(reading, "tapering", "topology.taper", "%.15g", nodes / (2.0 * spines));
    } else if (levels == 3) {
        if (leaves % pod != 0 || leaves / pod > radix) {
            refuse(reading, "switch_count", "%u leaves are not up to %u whole pods of %u", leaves,
                   radix, pod);
        }
        set(reading, "switch_radix", "topology.group_size", "%u", pod);
        set(reading, "switch_radix", "topology.spines", "%u", uplinks);
        set(reading, "tapering", "topology.taper", "%.15g", (double)nodes / MAX(uplinks, 1));
    } else {
        refuse(reading, "num_levels", "it must be 2 or 3");
    }
}

static void read_fattree(struct reading *reading)
{
    expect(reading, "num_rails", 1, "wattif does not model rails");
    read_fattree_shape(reading);
    set(reading, "routing", "topology.routing", "%s", word(reading, "routing", "adaptive"));
    if (reading->machine->topology.routing == ROUTING_STATIC) {
        note_no_effect(reading, "routing_folder",
                       ": static routes are computed from the destination");
    }
    double buffer = 8.0 * count(reading, "packet_size", 512);
    copy(reading, "link_bandwidth", "link.bandwidth", 5, "GB/s");
    copy(reading, "cn_bandwidth", "node.injection", 5, "GB/s");
    copy(reading, "vc_size", "link.buffer", buffer, "B");
    copy(reading, "cn_vc_size", "link.node_buffer", buffer, "B");
    // These matter only with rails, or when CODES dumps its wiring.
    static const char *const unused[] = {"ft_type", "rail_select", "rail_select_limit",
                                         "routing_folder", "dot_file"};
    for (size_t i = 0; i < COUNT_OF(unused); i++) {
        take(reading, unused[i]);
    }
}

static const struct model {
    const char *name;
    double chunk_bytes;
    void (*read)(struct reading *reading);
} models[] = {
    {"torus", 128, read_torus},
    {"fattree", 512, read_fattree},
    {"dragonfly", 512, read_dragonfly},
};

static void read_node(struct reading *reading)
{
    struct machine *machine = reading->machine;
    uint32_t servers = count(reading, "server", REQUIRED);
    uint32_t nodes = MAX(machine->topology.nodes_per_switch, 1);
    if (servers % nodes != 0) {
        refuse(reading, "server", "%u servers do not divide among %u nodes", servers, nodes);
    }
    set(reading, "server", "node.ranks", "%u", servers / nodes);
    machine->node.order = ORDER_DEAL;
    machine->node.memory_latency_s = 0;
    set(reading, "modelnet_scheduler", "node.scheduler", "%s",
        word(reading, "modelnet_scheduler", "fcfs"));
    copy(reading, "nic_seq_delay", "node.message_gap", 10, "ns");
    copy(reading, "num_injection_queues", "node.queues", 1, "");
    copy(reading, "cn_bandwidth", "node.memory_bandwidth", 20, "GB/s");
    copy(reading, "node_copy_queues", "node.copy_queues", 1, "");
    copy(reading, "node_eager_limit", "node.copy_limit", 16000, "B");
    note_no_effect(reading, "intra_bandwidth",
                   ", as in TraceR: cn_bandwidth is the rate in a node");
}

static void read_mpi(struct reading *reading)
{
    struct machine_mpi *mpi = &reading->machine->mpi;
    mpi->collectives = COLLECTIVES_TRACER;
    mpi->progress = PROGRESS_BACKGROUND;
    mpi->rendezvous = RENDEZVOUS_BY_RECEIVER;
    copy(reading, "soft_delay", "mpi.overhead", 100, "ns");
    copy(reading, "nic_delay", "mpi.nic_delay", 400, "ns");
    copy(reading, "rdma_delay", "mpi.rendezvous_delay", 1000, "ns");
    copy(reading, "eager_limit", "mpi.eager_limit", 8192, "B");
    double ns_per_byte = number(reading, "copy_per_byte", 0);
    if (ns_per_byte != 0) {
        set(reading, "copy_per_byte", "mpi.copy_bandwidth", "%.15gGB/s", 1 / ns_per_byte);
    }
}

// CODES ignores unknown keys. One that is nearly a key left unset is refused as misspelt.
static void check_leftovers(struct reading *reading)
{
    static const char *const engine_keys[] = {"message_size", "pe_mem_factor", "dump_topo"};
    for (size_t i = 0; i < COUNT_OF(engine_keys); i++) {
        take(reading, engine_keys[i]);
    }
    for (size_t i = 0; i < reading->file.entries.count; i++) {
        const struct codes_entry *entry = &reading->file.entries.items[i];
        struct suggestion suggestion = {.word = entry->key};
        for (size_t j = 0; !entry->is_used && j < reading->asked.count; j++) {
            if (!codes_file_take(&reading->file, reading->asked.items[j])) {
                suggestion_offer(&suggestion, reading->asked.items[j]);
            }
        }
        if (suggestion.best && suggestion.distance <= 2) {
            refuse(reading, entry->key, "there is no such key; did you mean %s?", suggestion.best);
        } else if (!entry->is_used) {
            note_no_effect(reading, entry->key, "");
        }
    }
}

static void read_machine(struct reading *reading)
{
    const char *order = word(reading, "modelnet_order", NULL);
    struct label name = label_format("%.*s", (int)strcspn(order, ", "), order);
    const struct model *model = models;
    while (model < models + COUNT_OF(models) && strcasecmp(model->name, name.text) != 0) {
        model++;
    }
    if (model == models + COUNT_OF(models)) {
        refuse(reading, "modelnet_order",
               "wattif has no model of '%s'; it has torus, fattree and dragonfly", name.text);
        return;
    }
    struct machine *machine = reading->machine;
    machine->link.switching = SWITCHING_STORE_AND_FORWARD;
    machine->conventions = (struct machine_conventions){
        .full_empty_packets = true,
        .latency_per_switch = true,
        .free_ejection = true,
        .eager_costs = true,
    };
    set(reading, "modelnet_order", "topology.kind", "%s", model->name);
    uint32_t packet = count(reading, "packet_size", 512);
    uint32_t chunk = count(reading, "chunk_size", model->chunk_bytes);
    set(reading, "chunk_size", "link.packet", "%u", MIN(packet, chunk));
    copy(reading, "router_delay", "link.latency", 50, "ns");
    model->read(reading);
    read_node(reading);
    read_mpi(reading);
    check_leftovers(reading);
}

wattif_status machine_read_codes(const char *origin, const char *text, struct machine *machine,
                                 struct notes *notes, wattif_error *err)
{
    struct reading reading = {.origin = origin, .machine = machine, .notes = notes, .err = err};
    reading.status = codes_file_parse(origin, text, &reading.file, err);
    if (reading.status == WATTIF_OK) {
        read_machine(&reading);
    }
    codes_file_clear(&reading.file);
    free(reading.asked.items);
    return reading.status;
}
