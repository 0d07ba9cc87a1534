// SPDX-License-Identifier: BSD-3-Clause
// What all network models share: parcels, transfers inside a node, and the network card's pace.
#include "network/network.h"

const struct network_model *network_model_named(const char *name)
{
    static const struct network_model *const models[] = {&packet_model, &flow_model};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        if (strcmp(name, models[i]->name) == 0) {
            return models[i];
        }
    }
    return NULL;
}

bool network_open(struct network *network)
{
    size_t nodes = network->fabric->topology.nodes;
    network->copy_queues =
        MIN(count_or(network->node->copy_queues, network->cores), network->cores);
    network->copy_free_at = calloc(nodes * network->copy_queues, sizeof(ps_t));
    network->card_free_at = calloc(nodes, sizeof(ps_t));
    if (network->counts_nodes && !(network->nodes = calloc(nodes, sizeof *network->nodes))) {
        return false;
    }
    return network->copy_free_at && network->card_free_at && network->model->open(network);
}

void network_close(struct network *network)
{
    if (network->state) {
        network->model->close(network);
    }
    map_clear(&network->expected);
    free(network->owners);
    free(network->nodes);
    free(network->parcels.items);
    free(network->copy_free_at);
    free(network->card_free_at);
}

static void post(struct network *network, enum event_kind kind, const struct parcel *parcel,
                 uint32_t index, uint32_t node, ps_t time)
{
    calendar_push(network->calendar, (struct event){
                                         .time = time,
                                         .place = fabric_place_of_node(network->fabric, node),
                                         .key = event_key(kind, parcel->sender),
                                         .serial = parcel->serial,
                                         .data = {parcel->token[0], parcel->token[1], index},
                                     });
}

static struct parcel *keep(struct network *network, const struct parcel *parcel, uint32_t *index)
{
    *index = POOL_TAKE(network->parcels);
    if (!*index) {
        network->calendar->out_of_memory = true;
        return NULL;
    }
    struct parcel *kept = &network->parcels.items[*index];
    *kept = *parcel;
    kept->unsent = kept->undelivered = parcel->bytes;
    return kept;
}

void network_send(struct network *network, ps_t time, const struct parcel *parcel)
{
    uint32_t index = POOL_NONE;
    struct parcel *kept = keep(network, parcel, &index);
    if (!kept) {
        return;
    }
    kept->payload_bytes = parcel->bytes;
    if (parcel->from.node != parcel->to_node) {
        kept->unsent = kept->undelivered = kept->bytes = network_wire_bytes(network, parcel->bytes);
    }
    kept->name = index;
    kept->handed_at = time;
    struct team *team = network->team;
    uint32_t place = team ? fabric_place_of_node(network->fabric, parcel->to_node) : 0;
    if (team && network_is_foreign(network, place)) {
        network->foreign_parcels = (network->foreign_parcels + 1) % (PARCEL_FOREIGN / team->size);
        kept->name = PARCEL_FOREIGN | (network->foreign_parcels * team->size + team->rank);
        network->calendar->out_of_memory |=
            !team_write(team, network->owners[place], LETTER_PARCEL, kept, sizeof *kept);
    }
    post(network, EVENT_HANDOVER, parcel, index, parcel->from.node, time);
}

void network_expect(struct network *network, const struct parcel *parcel)
{
    uint32_t index = POOL_NONE;
    if (keep(network, parcel, &index)) {
        network->calendar->out_of_memory |= !map_put(&network->expected, parcel->name, index);
    }
}

uint32_t network_find_parcel(const struct network *network, uint32_t name)
{
    return name & PARCEL_FOREIGN ? (uint32_t)*map_find(&network->expected, name) : name;
}

void network_write_event(struct network *network, struct event event)
{
    network->earliest_written = MIN(network->earliest_written, event.time);
    network->calendar->out_of_memory |= !team_write(network->team, network->owners[event.place],
                                                    LETTER_EVENT, &event, sizeof event);
}

uint32_t network_first_port(const struct network *network, const struct parcel *parcel,
                            uint32_t number, uint32_t *to_switch)
{
    const struct fabric *fabric = network->fabric;
    const struct topology *topology = &fabric->topology;
    uint32_t node = parcel->from.node;
    uint32_t way = 0;
    if (topology->rails > 1) {
        uint32_t turn = network_spreads(network, parcel) ? number : 0;
        way = (network_queue_of(network, parcel) + turn) % fabric->node_ports;
        *to_switch =
            topology_switch_of(topology, parcel->to_node, fabric_rail_of_port(fabric, node, way));
    } else if (fabric->node_ports > 1) {
        way = topology->ops->direction(topology, node / topology->nodes_per_switch, *to_switch);
    }
    return fabric->first_node_port + node * fabric->node_ports + way;
}

void network_report_sent(struct network *network, uint32_t index, ps_t time)
{
    const struct parcel *parcel = &network->parcels.items[index];
    if (parcel->reports_sent) {
        post(network, EVENT_SENT, parcel, index, parcel->from.node, time);
    }
    if (parcel->name & PARCEL_FOREIGN) {
        POOL_GIVE(network->parcels, index);
    }
}

static void count_delivery(struct node_traffic *node, const struct parcel *parcel, ps_t time)
{
    if (parcel->from.node == parcel->to_node) {
        node->within++;
        node->bytes_within += parcel->bytes;
        return;
    }
    node->received++;
    node->bytes_received += parcel->payload_bytes;
    node->latency_ps += (uint64_t)(time - parcel->handed_at);
    node->longest_latency_ps = MAX(node->longest_latency_ps, time - parcel->handed_at);
}

void network_deliver(struct network *network, uint32_t index, ps_t time)
{
    const struct parcel *parcel = &network->parcels.items[index];
    post(network, EVENT_DELIVERED, parcel, index, parcel->to_node, time);
    if (network->nodes) {
        count_delivery(&network->nodes[parcel->to_node], parcel, time);
    }
    if (parcel->name & PARCEL_FOREIGN) {
        map_remove(&network->expected, parcel->name);
    }
    POOL_GIVE(network->parcels, index);
}

static void copy_within_node(struct network *network, uint32_t index, ps_t now)
{
    const struct machine_node *node = network->node;
    const struct parcel *parcel = &network->parcels.items[index];
    ps_t duration = ps_from_seconds(curve_divide(&node->memory_efficiency, (double)parcel->bytes) /
                                    node->memory_bytes_per_s);
    ps_t copied_at = ps_add(now, duration);
    if ((double)parcel->bytes >= node->copy_limit_bytes) {
        uint32_t queues = network->copy_queues;
        uint32_t queue = parcel->from.core * queues / network->cores;
        ps_t *free_at = &network->copy_free_at[(size_t)parcel->from.node * queues + queue];
        copied_at = *free_at = ps_add(MAX(now, *free_at), duration);
    }
    network_report_sent(network, index, copied_at);
    network_deliver(network, index, copied_at + ps_from_seconds(node->memory_latency_s));
}

void network_hand_over(struct network *network, const struct event *event)
{
    uint32_t index = event->data[2];
    struct parcel *parcel = &network->parcels.items[index];
    if (parcel->from.node == parcel->to_node) {
        copy_within_node(network, index, event->time);
        return;
    }
    ps_t *free_at = &network->card_free_at[parcel->from.node];
    *free_at = ps_add(MAX(event->time, *free_at), ps_from_seconds(network->node->message_gap_s));
    parcel->ready_at = *free_at;
    network->bytes_between_nodes += parcel->payload_bytes;
    if (network->nodes) {
        network->nodes[parcel->from.node].sent++;
        network->nodes[parcel->from.node].bytes_sent += parcel->payload_bytes;
    }
    network->model->carry(network, index, event->time);
}
