// SPDX-License-Identifier: BSD-3-Clause
// The table of a machine's settings.
#include "network/machine.h"

#include <stddef.h>

#include "network/topology.h"

#define FIELD(name) offsetof(struct machine, name)

// The limits keep a full buffer's worth of the slowest link far from overflowing the clock.
#define RATE(field, initial) \
    SETTING_QUANTITY, UNIT_BYTES_PER_S, FIELD(field), initial, 125, INFINITY, NULL
#define TIME(field, initial) SETTING_QUANTITY, UNIT_SECONDS, FIELD(field), initial, 0, 10, NULL
#define SIZE(field, initial, most) \
    SETTING_QUANTITY, UNIT_BYTES, FIELD(field), initial, 0, most, NULL
#define BUFFER(field) SIZE(field, "auto", 0x1p26)
#define FACTOR(field, initial, least, most) \
    SETTING_QUANTITY, UNIT_NONE, FIELD(field), initial, least, most, NULL
#define COUNT(field, initial, most) SETTING_COUNT, UNIT_NONE, FIELD(field), initial, 1, most, NULL
#define CHOICE(field, initial, choices) \
    SETTING_CHOICE, UNIT_NONE, FIELD(field), initial, 0, 0, choices
#define CLOCK(field, initial) SETTING_QUANTITY, UNIT_HERTZ, FIELD(field), initial, 1e6, 1e11, NULL
#define WATTS(field) SETTING_QUANTITY, UNIT_WATTS, FIELD(field), "auto", 0, 1e6, NULL
#define LIST(field) SETTING_LIST, UNIT_NONE, FIELD(field), "auto", 1, UINT16_MAX, NULL
#define CURVE(field) SETTING_CURVE, UNIT_NONE, FIELD(field), "auto", 1e-4, 1e3, NULL
#define PATH(field) SETTING_TEXT, UNIT_NONE, FIELD(field), "auto", 0, 0, NULL
#define SWITCH(field) SETTING_SWITCH, UNIT_NONE, FIELD(field), "no", 0, 0, NULL

// The empty first choice is TOPOLOGY_UNSET.
static const char topology_kinds[] =
#define TOPOLOGY(constant, stem, spellings) "|" spellings
#include "network/topologies/topologies.def"
#undef TOPOLOGY
    ;

static const struct setting rows[] = {
    {"topology.kind", CHOICE(topology.kind, NULL, topology_kinds), "Shape of the network"},
    {"topology.routing",
     CHOICE(topology.routing, "auto",
            "auto|static/minimal|nonminimal/non_minimal/valiant|adaptive|progressive"),
     "How packets find their way; auto is static on a torus, else adaptive"},
    {"topology.nodes", COUNT(topology.nodes, "auto", TOPOLOGY_MOST_NODES),
     "Nodes in the machine; auto is what the shape holds, or what the workload needs"},
    {"topology.nodes_per_switch", COUNT(topology.nodes_per_switch, "auto", TOPOLOGY_MOST_SLOTS),
     "Nodes on each switch that has any; auto is 16 on a fat tree or dragonfly, half its other "
     "links on a slim fly, else 1"},
    {"topology.rails", COUNT(topology.rails, "1", 16),
     "Copies of the whole network, with a link from a node to each; not on a torus"},
    {"topology.card_per_rail", SWITCH(topology.has_card_per_rail),
     "Each rail has its own network card, which counts as a node"},
    {"topology.dims", LIST(topology.dims),
     "Torus, express mesh: switches along each dimension; auto is three dimensions of similar "
     "length"},
    {"topology.levels", COUNT(topology.levels, "auto", 3),
     "Fat tree: levels of switches; auto is the fewest that the leaves' radix allows"},
    {"topology.taper", FACTOR(topology.taper, "auto", 0.1, 1024),
     "Fat tree: a leaf's node links for each of its uplinks; auto is 1"},
    {"topology.spines", COUNT(topology.spines, "auto", 4096),
     "Fat tree: second-level switches in a group; auto is the fewest of the leaves' radix"},
    {"topology.core_links", COUNT(topology.core_links, "auto", 4096),
     "Fat tree: links from a core switch into each group; auto fills the leaves' radix"},
    {"topology.tables", PATH(topology.tables),
     "Fat tree: a folder of .lft files for static routing; auto computes the routes"},
    {"topology.group_size", COUNT(topology.group_size, "auto", 4096),
     "Switches in a dragonfly group (auto: 16), or leaves in a fat tree's (auto: half a leaf's "
     "ports)"},
    {"topology.groups", COUNT(topology.groups, "auto", UINT16_MAX),
     "Dragonfly groups, or groups of a three-level fat tree; auto is as many as the nodes need"},
    {"topology.global_links", COUNT(topology.global_links, "auto", 4096),
     "Dragonfly: links between each two groups; auto gives a group about one for every two nodes"},
    {"topology.gap", COUNT(topology.gap, "auto", UINT16_MAX),
     "Express mesh: links span 1, 1 + gap, 1 + 2 gap... switches; auto is 1, a HyperX"},
    {"topology.q", COUNT(topology.q, "auto", UINT16_MAX),
     "Slim fly: a prime, for 2 q^2 switches; auto is the smallest that holds the nodes"},
    {"topology.x", LIST(topology.generators[0]),
     "Slim fly: the generator set of the first q groups; auto is computed from q"},
    {"topology.x_prime", LIST(topology.generators[1]), "Slim fly: that of the other q groups"},
    {"topology.file", PATH(topology.file), "Edge list: its path, from the machine file's folder"},

    {"link.bandwidth", RATE(link.local.bytes_per_s, NULL), "Rate of each direction of a link"},
    {"link.efficiency", CURVE(link.efficiency),
     "Share of the bandwidth that messages reach, by size, as in [1KiB=0.4, 1MiB=1]; auto is 1"},
    {"link.latency", TIME(link.local.latency_s, "100ns"), "Delay of each hop, switch included"},
    {"link.buffer", BUFFER(link.local.buffer_bytes),
     "Room for each virtual channel; auto is 64KiB, or more if the link needs it to stay full"},
    {"link.global_bandwidth", RATE(link.global.bytes_per_s, "auto"),
     "Rate of links between groups; auto is link.bandwidth"},
    {"link.global_latency", TIME(link.global.latency_s, "auto"),
     "Their delay; auto is link.latency"},
    {"link.global_buffer", BUFFER(link.global.buffer_bytes), "Their buffer; auto is link.buffer"},
    {"link.node_bandwidth", RATE(link.node.bytes_per_s, "auto"),
     "Rate of a node's link to its switch; auto is link.bandwidth, but unlimited for the only node "
     "of a torus switch"},
    {"link.node_latency", TIME(link.node.latency_s, "auto"),
     "Its delay; auto is link.latency, and 0 on a torus"},
    {"link.node_buffer", BUFFER(link.node.buffer_bytes), "Its buffer; auto is link.buffer"},
    {"link.packet", SETTING_COUNT, UNIT_BYTES, FIELD(link.packet_bytes), "4KiB", 8, 0x1p20, NULL,
     "Largest payload of a packet"},
    {"link.header", SIZE(link.header_bytes, "0", 4096), "Bytes that each packet adds on the wire"},
    {"link.switching", CHOICE(link.switching, "cut-through", "cut-through|store-and-forward"),
     "Whether a switch forwards a packet before all of it is in"},

    {"node.ranks", COUNT(node.ranks, "auto", 4096),
     "Ranks on a node; auto is as in the trace if it names several hosts, else 1"},
    {"node.order", CHOICE(node.order, "fill", "fill|deal"),
     "Whether ranks fill one node after another, or are dealt over the nodes of a switch"},
    {"node.speed", FACTOR(node.speed, "1", 1e-3, 1e6),
     "Computing speed, relative to the traced run"},
    {"node.counter_rate", FACTOR(node.counts_per_s, "auto", 1, 1e15),
     "Events a second in one rank, of the counter that timed the trace; auto is the trace's own"},
    {"node.injection", RATE(node.injection_bytes_per_s, "unlimited"),
     "Most that a node sends, and receives, over all its links; with rails, for the queues of "
     "each"},
    {"node.message_gap", TIME(node.message_gap_s, "0"),
     "Time a network card spends on each message"},
    {"node.queues", COUNT(node.queues, "auto", 4096),
     "Send queues, which take turns by packet; auto is one for each rank"},
    {"node.scheduler", CHOICE(node.scheduler, "fcfs", "fcfs|round-robin|fcfs-full"),
     "Whether a queue sends message after message, or a packet of each in turn; under fcfs-full, "
     "queues take turns by message"},
    {"node.rail_select", CHOICE(node.rail_select, "adaptive", "dedicated|adaptive"),
     "Whether messages keep to their queue's rail, or large ones spread over all"},
    {"node.rail_limit", SIZE(node.rail_limit_bytes, "32KiB", 0x1p44),
     "Only larger messages spread over the rails"},
    {"node.memory_bandwidth", RATE(node.memory_bytes_per_s, "10GB/s"),
     "Rate of one transfer inside a node"},
    {"node.memory_efficiency", CURVE(node.memory_efficiency),
     "Share of it that messages reach, by size, as for link.efficiency"},
    {"node.memory_latency", TIME(node.memory_latency_s, "100ns"),
     "Delay of a transfer inside a node"},
    {"node.copy_queues", COUNT(node.copy_queues, "auto", 4096),
     "Transfers that a node copies at once; auto is one for each rank"},
    {"node.copy_limit", SIZE(node.copy_limit_bytes, "0", 0x1p44),
     "Smaller transfers inside a node never queue"},
    {"node.eager_limit", SIZE(node.eager_limit_bytes, "auto", 0x1p44),
     "The eager limit inside a node; auto is mpi.eager_limit"},
    {"node.overhead", TIME(node.overhead_s, "auto"),
     "MPI's only cost for a request inside a node; auto is the same costs as between nodes"},
    {"node.frequency", CLOCK(node.hertz, "auto"), "Clock of the cores; auto is the nominal one"},
    {"node.nominal_frequency", CLOCK(node.nominal_hertz, "auto"),
     "Clock at which the workload's times and the cores' power hold; auto is unknown"},
    {"node.frequency_share", SETTING_QUANTITY, UNIT_SHARE, FIELD(node.clocked_share), "100%", 0, 1,
     NULL, "Share of computing time that follows the clock; the rest waits for memory"},
    {"node.min_frequency", CLOCK(node.least_hertz, "auto"),
     "Lowest clock; auto lets a plan go down to half the nominal one"},
    {"node.frequency_step", CLOCK(node.step_hertz, "100MHz"),
     "A plan's clocks are multiples of this"},
    {"node.frequencies_mhz", LIST(node.listed_megahertz),
     "The only clocks that a plan may use, as in [1500, 2000, 2600]; auto goes by steps"},

    {"mpi.eager_limit", SIZE(mpi.eager_limit_bytes, "64KiB", 0x1p44),
     "Larger messages wait for their receive"},
    {"mpi.collectives", CHOICE(mpi.collectives, "mpich", "mpich|openmpi|tracer"),
     "Whose algorithms turn collectives into messages"},
    {"mpi.progress", CHOICE(mpi.progress, "in-calls", "in-calls|background|in-waits"),
     "When handshakes and collectives move on: in any MPI call, always, or in calls that wait or "
     "test"},
    {"mpi.rendezvous", CHOICE(mpi.rendezvous, "sender", "sender|receiver"),
     "Who begins the handshake for a large message"},
    {"mpi.overhead", TIME(mpi.overhead_s, "0"), "Processor time to start or to finish a request"},
    {"mpi.nic_delay", TIME(mpi.nic_delay_s, "0"), "Delay between MPI and the network card"},
    {"mpi.rendezvous_delay", TIME(mpi.rendezvous_delay_s, "0"),
     "Extra delay before a large message's data leaves"},
    {"mpi.send_buffer", SIZE(mpi.send_buffer_bytes, "0", 0x1p44),
     "A large send to another node is complete once only this much is left, as with TCP"},
    {"mpi.copy_bandwidth", RATE(mpi.copy_bytes_per_s, "unlimited"),
     "Rate at which each end copies an eager message"},
    {"mpi.reduce_bandwidth", RATE(mpi.reduce_bytes_per_s, "unlimited"),
     "Rate at which a reduction combines data"},

    {"power.node", WATTS(power.node_watts),
     "What a node draws whatever its cores do; auto leaves it out"},
    {"power.core", WATTS(power.core_watts),
     "What a computing core adds at the nominal clock; auto leaves it out"},
    {"power.core_waiting", WATTS(power.waiting_watts),
     "The same for a core in MPI; auto is power.core, since MPI spins"},
    {"power.exponent", FACTOR(power.exponent, "2", 0, 6),
     "A core's power goes with the clock to this power"},
    {"power.cores_per_rank", COUNT(power.cores_per_rank, "1", 4096),
     "Cores that a rank's threads keep busy"},
    {"power.switch", WATTS(power.switch_watts), "What a switch draws; auto leaves it out"},
    {"power.link", WATTS(power.cable_watts),
     "What a cable and its two ports draw; auto leaves it out"},
    {"power.nanojoules_per_byte", FACTOR(power.nanojoules_per_byte, "auto", 0, 1e6),
     "Energy of a byte on each link that it crosses; auto leaves it out"},

    {"conventions.full_packets", SWITCH(conventions.full_packets),
     "Between switches, every packet takes as long as a full one"},
    {"conventions.full_empty_packets", SWITCH(conventions.full_empty_packets),
     "An empty message takes as long as a full packet"},
    {"conventions.latency_blocks_link", SWITCH(conventions.latency_blocks_link),
     "A link between switches stays busy during a packet's latency"},
    {"conventions.latency_per_switch", SWITCH(conventions.latency_per_switch),
     "A path pays link.latency for each switch, not for each link"},
    {"conventions.injection_per_link", SWITCH(conventions.injection_per_link),
     "On a torus, node.injection limits each direction apart"},
    {"conventions.free_ejection", SWITCH(conventions.free_ejection),
     "node.injection does not limit what a node receives"},
    {"conventions.own_rail_first", SWITCH(conventions.own_rail_first),
     "A packet takes another rail only when its own has no credit"},
    {"conventions.eager_costs", SWITCH(conventions.eager_costs),
     "An eager send pays two overheads, and its receive pays for the copy only if it waits"},
};

const struct settings machine_settings = {rows, COUNT_OF(rows)};
