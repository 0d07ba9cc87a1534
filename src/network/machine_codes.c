// SPDX-License-Identifier: BSD-3-Clause
// Makes a machine from a CODES network file, with CODES' defaults, units and conventions.
#include "network/machine.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "network/codes_reading.h"

static const struct model {
    const char *name;
    double chunk_bytes;
    double router_delay_ns;
    void (*read)(struct codes_reading *reading);
} models[] = {
    {"torus", 128, 50, codes_read_torus},
    {"fattree", 512, 50, codes_read_fattree},
    {"dragonfly", 512, 50, codes_read_dragonfly},
    {"slimfly", 512, 0, codes_read_slimfly},
    {"express_mesh", 512, 50, codes_read_express_mesh},
};

// TraceR gives every message the same priority, which leaves only the scheduler within one.
static void read_scheduler(struct codes_reading *reading)
{
    const char *key = "modelnet_scheduler";
    if (strcasecmp(codes_word(reading, key, ""), "priority") == 0) {
        key = "prio-sched-sub-sched";
        codes_note_no_effect(reading, "prio-sched-num-prios", ": all messages have one priority");
    }
    codes_set(reading, key, "node.scheduler", "%s", codes_word(reading, key, "fcfs"));
}

static void read_node(struct codes_reading *reading)
{
    struct machine *machine = reading->machine;
    uint32_t servers = codes_count(reading, "server", REQUIRED);
    uint32_t nodes = MAX(machine->topology.nodes_per_switch, 1);
    if (servers % nodes != 0) {
        codes_refuse(reading, "server", "%u servers do not divide among %u nodes", servers, nodes);
    }
    codes_set(reading, "server", "node.ranks", "%u", servers / nodes);
    machine->node.order = ORDER_DEAL;
    machine->node.memory_latency_s = 0;
    codes_copy(reading, "nic_seq_delay", "node.message_gap", 10, "ns");
    codes_copy(reading, "num_injection_queues", "node.queues", 1, "");
    codes_copy(reading, "cn_bandwidth", "node.memory_bandwidth", 20, "GB/s");
    codes_copy(reading, "node_copy_queues", "node.copy_queues", 1, "");
    codes_copy(reading, "node_eager_limit", "node.copy_limit", 16000, "B");
    codes_note_no_effect(reading, "intra_bandwidth",
                         ", as in TraceR: cn_bandwidth is the rate in a node");
}

static void read_mpi(struct codes_reading *reading)
{
    struct machine_mpi *mpi = &reading->machine->mpi;
    mpi->collectives = COLLECTIVES_TRACER;
    mpi->progress = PROGRESS_BACKGROUND;
    mpi->rendezvous = RENDEZVOUS_BY_RECEIVER;
    codes_copy(reading, "soft_delay", "mpi.overhead", 100, "ns");
    codes_copy(reading, "nic_delay", "mpi.nic_delay", 400, "ns");
    codes_copy(reading, "rdma_delay", "mpi.rendezvous_delay", 1000, "ns");
    codes_copy(reading, "eager_limit", "mpi.eager_limit", 8192, "B");
    double ns_per_byte = codes_number(reading, "copy_per_byte", 0);
    if (ns_per_byte != 0) {
        codes_set(reading, "copy_per_byte", "mpi.copy_bandwidth", "%.15gGB/s", 1 / ns_per_byte);
    }
}

// CODES ignores unknown keys. One that is nearly a key left unset is refused as misspelt.
static void check_leftovers(struct codes_reading *reading)
{
    codes_note_idle(reading, "message_size");
    codes_note_idle(reading, "pe_mem_factor");
    if (codes_number(reading, "dump_topo", 0) != 0) {
        codes_note_no_effect(reading, "dump_topo",
                             ": the trace is replayed, and no wiring is written");
    }
    if (*reading->idle_keys.text) {
        notes_add(reading->notes, "%s: keys that have no effect here: %s", reading->origin,
                  reading->idle_keys.text);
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
            codes_refuse(reading, entry->key, "there is no such key; did you mean %s?",
                         suggestion.best);
        } else if (!entry->is_used) {
            codes_note_no_effect(reading, entry->key, "");
        }
    }
}

static void read_machine(struct codes_reading *reading)
{
    const char *order = codes_word(reading, "modelnet_order", NULL);
    struct label name = label_format("%.*s", (int)strcspn(order, ", "), order);
    const struct model *model = models;
    while (model < models + COUNT_OF(models) && strcasecmp(model->name, name.text) != 0) {
        model++;
    }
    if (model == models + COUNT_OF(models)) {
        codes_refuse(reading, "modelnet_order",
                     "wattif has no model of '%s'; it has torus, fattree, dragonfly, slimfly and "
                     "express_mesh",
                     name.text);
        return;
    }
    struct machine *machine = reading->machine;
    machine->link.switching = SWITCHING_STORE_AND_FORWARD;
    machine->conventions = (struct machine_conventions){
        .full_empty_packets = true,
        .latency_per_switch = true,
        .free_ejection = true,
        .own_rail_first = true,
        .eager_costs = true,
    };
    codes_set(reading, "modelnet_order", "topology.kind", "%s", model->name);
    read_scheduler(reading);
    uint32_t packet = codes_count(reading, "packet_size", 512);
    uint32_t chunk = codes_count(reading, "chunk_size", model->chunk_bytes);
    codes_set(reading, "chunk_size", "link.packet", "%u",
              machine->node.scheduler == SCHEDULER_FCFS_FULL ? chunk : MIN(packet, chunk));
    codes_copy(reading, "router_delay", "link.latency", model->router_delay_ns, "ns");
    model->read(reading);
    read_node(reading);
    read_mpi(reading);
    check_leftovers(reading);
}

wattif_status machine_read_codes(const char *origin, const char *text, struct machine *machine,
                                 struct notes *notes, wattif_error *err)
{
    struct codes_reading reading = {
        .origin = origin, .machine = machine, .notes = notes, .err = err};
    reading.status = codes_file_parse(origin, text, &reading.file, err);
    if (reading.status == WATTIF_OK) {
        read_machine(&reading);
    }
    codes_file_clear(&reading.file);
    free(reading.asked.items);
    return reading.status;
}
