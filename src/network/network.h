// SPDX-License-Identifier: BSD-3-Clause
// Carries messages between ranks, inside a node or over the fabric, as events in a calendar.
#ifndef WATTIF_NETWORK_NETWORK_H
#define WATTIF_NETWORK_NETWORK_H

#include "base/calendar.h"
#include "base/map.h"
#include "base/pool.h"
#include "base/team.h"
#include "network/fabric.h"

// The top bits of an event's key; at one time and place, lower kinds run first.
enum event_kind {
    EVENT_CREDIT,
    EVENT_PORT_IDLE,
    EVENT_PACKET,
    EVENT_HANDOVER,
    // The network's user handles the rest. These two carry the parcel's token in `data`.
    EVENT_SENT,
    EVENT_DELIVERED,
    EVENT_FIRST_FREE,
};

enum { EVENT_SUBJECT_BITS = 29 };

static inline uint32_t event_key(unsigned kind, uint32_t subject)
{
    return kind << EVENT_SUBJECT_BITS | subject;
}

static inline unsigned event_kind(const struct event *event)
{
    return event->key >> EVENT_SUBJECT_BITS;
}

static inline uint32_t event_subject(const struct event *event)
{
    return event->key & ((1U << EVENT_SUBJECT_BITS) - 1);
}

// What processes write to each other. The network's user reads them all, and writes the last two.
enum letter_kind { LETTER_EVENT, LETTER_PARCEL, LETTER_POST, LETTER_RECEIVED };

// Marks the name of a parcel that goes to another process.
#define PARCEL_FOREIGN 0x80000000U

// Where a rank runs.
struct seat {
    uint32_t node;
    uint32_t core;
};

struct parcel {
    uint64_t bytes;
    struct seat from;
    uint32_t to_node;
    // Together these order its events among others at the same time: they must be unique, and
    // must follow from the model alone.
    uint32_t sender;
    uint32_t serial;
    uint32_t token[2];
    bool reports_sent;

    // The rest is the network's. Between nodes it makes `bytes` those that occupy the links.
    uint64_t payload_bytes;
    uint16_t to_slot;
    uint32_t to_switch;
    uint32_t name; // in its packets: its index, or a number that its receiver's process knows
    uint32_t next;
    ps_t handed_at;
    ps_t ready_at;
    uint64_t unsent;
    uint64_t undelivered;
    ps_t delivered_at;
};

// Of parcels, so handshakes count too.
struct node_traffic {
    uint64_t sent;
    uint64_t bytes_sent;
    uint64_t received;
    uint64_t bytes_received;
    uint64_t latency_ps; // from handover to delivery, summed over those received
    ps_t longest_latency_ps;
    uint64_t within; // between its own ranks, and in none of the above
    uint64_t bytes_within;
};

struct network;

struct network_model {
    const char *name;
    bool can_be_divided;                   // among processes
    bool (*open)(struct network *network); // false when memory runs out
    // Takes a parcel for another node, at that time and place of its handover.
    void (*carry)(struct network *network, uint32_t parcel, ps_t now);
    // Handles the open window's events until it meets one of the user's, which it gives back.
    bool (*run)(struct network *network, struct event *out);
    void (*close)(struct network *network);
};

extern const struct network_model packet_model;
extern const struct network_model flow_model;

// NULL if there is none of that name.
const struct network_model *network_model_named(const char *name);

struct network {
    // The caller sets these and zeroes the rest.
    const struct network_model *model;
    const struct machine_node *node;
    const struct curve *efficiency; // of the links
    uint32_t cores;                 // in each node
    uint64_t seed;
    struct fabric *fabric;
    struct calendar *calendar;
    struct team *team; // NULL if this process has all the places
    uint32_t *owners;  // the process of each place, if there is a team
    bool counts_nodes;

    struct node_traffic *nodes; // NULL unless they are counted
    void *state;                // the model's
    POOL(struct parcel) parcels;
    uint32_t copy_queues;
    ps_t *copy_free_at;  // for each node and copy queue
    ps_t *card_free_at;  // for each node
    struct map expected; // from the name of a foreign parcel to its index here
    uint32_t foreign_parcels;
    ps_t earliest_written; // of the events written to others; its user resets it
    uint64_t events;
    uint64_t bytes_between_nodes;
};

// False when memory runs out. The caller closes it in either case.
bool network_open(struct network *network);
void network_close(struct network *network);

// Hands over a parcel at `time`. Only an event at the sender's node may call this. The sender
// gets EVENT_SENT when the last packet starts to leave, and the receiver EVENT_DELIVERED.
void network_send(struct network *network, ps_t time, const struct parcel *parcel);

// Takes in a LETTER_PARCEL, whose packets will follow.
void network_expect(struct network *network, const struct parcel *parcel);

static inline bool network_is_foreign(const struct network *network, uint32_t place)
{
    return network->owners && network->owners[place] != network->team->rank;
}

void network_write_event(struct network *network, struct event event);

// Posts an event at a place of any process.
static inline __attribute__((always_inline)) void network_post(struct network *network,
                                                               struct event event)
{
    if (network_is_foreign(network, event.place)) {
        network_write_event(network, (struct event){event.time,
                                                    event.place,
                                                    event.key,
                                                    event.serial,
                                                    {event.data[0], event.data[1], event.data[2]}});
    } else {
        calendar_push(network->calendar, event);
    }
}

// For the models.
static inline uint32_t network_queues(const struct network *network)
{
    return MIN(count_or(network->node->queues, network->cores), network->cores);
}

static inline uint32_t network_queue_of(const struct network *network, const struct parcel *parcel)
{
    return parcel->from.core * network_queues(network) / network->cores;
}

// What a payload occupies of the links, at their efficiency for its size.
static inline uint64_t network_wire_bytes(const struct network *network, uint64_t payload_bytes)
{
    if (network->efficiency->count == 0) {
        return payload_bytes;
    }
    double bytes = ceil(curve_divide(network->efficiency, (double)payload_bytes));
    return (uint64_t)MIN(bytes, 0x1p62);
}

// Whether its packets may take any rail.
static inline bool network_spreads(const struct network *network, const struct parcel *parcel)
{
    return network->node->rail_select == RAIL_ADAPTIVE &&
           (double)parcel->payload_bytes > network->node->rail_limit_bytes;
}

// The port by which path or packet `number` of a parcel leaves its node. *to_switch comes as the
// receiver's switch, and may be changed to another that leads to that node.
uint32_t network_first_port(const struct network *network, const struct parcel *parcel,
                            uint32_t number, uint32_t *to_switch);
// The index here of the parcel that a packet names.
uint32_t network_find_parcel(const struct network *network, uint32_t name);
void network_hand_over(struct network *network, const struct event *event);
void network_report_sent(struct network *network, uint32_t index, ps_t time);
void network_deliver(struct network *network, uint32_t index, ps_t time); // and frees it

#endif
