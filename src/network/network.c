// SPDX-License-Identifier: BSD-3-Clause
// What all network models share: parcels, transfers inside a node, and the network card's pace.
#include "network/network.h"

bool network_open(struct network *network)
{
    size_t nodes = network->fabric->topology.nodes;
    network->copy_queues =
        MIN(count_or(network->node->copy_queues, network->cores), network->cores);
    network->copy_free_at = calloc(nodes * network->copy_queues, sizeof(ps_t));
    network->card_free_at = calloc(nodes, sizeof(ps_t));
    return network->copy_free_at && network->card_free_at && network->model->open(network);
}

void network_close(struct network *network)
{
    if (network->state) {
        network->model->close(network);
    }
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

void network_send(struct network *network, ps_t time, const struct parcel *parcel)
{
    uint32_t index = POOL_TAKE(network->parcels);
    if (!index) {
        network->calendar->out_of_memory = true;
        return;
    }
    network->parcels.items[index] = *parcel;
    post(network, EVENT_HANDOVER, parcel, index, parcel->from.node, time);
}

void network_report_sent(struct network *network, uint32_t index, ps_t time)
{
    const struct parcel *parcel = &network->parcels.items[index];
    if (parcel->reports_sent) {
        post(network, EVENT_SENT, parcel, index, parcel->from.node, time);
    }
}

void network_deliver(struct network *network, uint32_t index, ps_t time)
{
    const struct parcel *parcel = &network->parcels.items[index];
    post(network, EVENT_DELIVERED, parcel, index, parcel->to_node, time);
    POOL_GIVE(network->parcels, index);
}

static void copy_within_node(struct network *network, uint32_t index, ps_t now)
{
    const struct machine_node *node = network->node;
    const struct parcel *parcel = &network->parcels.items[index];
    ps_t duration = ps_from_seconds((double)parcel->bytes / node->memory_bytes_per_s);
    ps_t copied_at = ps_add(now, duration);
    if ((double)parcel->bytes >= node->copy_limit_bytes) {
        uint32_t queues = network->copy_queues;
        uint32_t queue = parcel->from.core * queues / network->cores;
        ps_t *free_at = &network->copy_free_at[(size_t)parcel->from.node * queues + queue];
        copied_at = *free_at = ps_add(MAX(now, *free_at), duration);
    }
    network->bytes_within_nodes += parcel->bytes;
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
    network->bytes_between_nodes += parcel->bytes;
    network->model->carry(network, index, event->time);
}
