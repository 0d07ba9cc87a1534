// SPDX-License-Identifier: BSD-3-Clause
// A topology of several rails. It renumbers switches and ports, and asks one rail for the rest.
// Where each card is a node of its own, a switch has slots for the cards of all rails, of which
// only its own rail's are wired.
#include "network/rails.h"

#include <stdlib.h>

#include "network/drawing.h"

static uint32_t cards_of_a_host(const struct topology *topology)
{
    return topology->has_card_per_rail ? topology->rails : 1;
}

// How far the slots of other rails' cards move the ports of a switch.
static uint32_t port_shift(const struct topology *topology, uint32_t id_in_rail)
{
    return id_in_rail < topology->node_switches
               ? topology->nodes_per_switch - topology->rail->nodes_per_switch
               : 0;
}

static struct wire wire(const struct topology *topology, uint32_t id, uint32_t port)
{
    const struct topology *rail = topology->rail;
    uint32_t id_in_rail = id % rail->switches;
    uint32_t port_in_rail = port - port_shift(topology, id_in_rail);
    if (port_in_rail >= rail->radix) {
        return (struct wire){LINK_NONE, 0};
    }
    struct wire found = topology_wire(rail, id_in_rail, port_in_rail);
    found.peer += id - id_in_rail;
    return found;
}

static struct hop route(const struct topology *topology, const struct router *router,
                        struct heading *heading, uint32_t slot)
{
    const struct topology *rail = topology->rail;
    struct router in_rail = *router;
    in_rail.id = router->id % rail->switches;
    uint32_t shift = port_shift(topology, in_rail.id);
    in_rail.channels += shift << router->channel_bits;
    uint32_t first_switch = router->id - in_rail.id;
    heading->to_switch -= first_switch;
    struct hop hop = rail->ops->route(rail, &in_rail, heading, slot / cards_of_a_host(topology));
    heading->to_switch += first_switch;
    hop.port += shift;
    return hop;
}

static struct label name(const struct topology *topology, uint32_t id)
{
    const struct topology *rail = topology->rail;
    return label_format("rail %u %s", id / rail->switches,
                        rail->ops->name(rail, id % rail->switches).text);
}

// One rail below the other, or all in one if there is no room for that.
static void draw(const struct topology *topology, struct drawing *drawing)
{
    const struct topology *rail = topology->rail;
    uint32_t copies = drawing->room / topology->rails >= DRAWING_LEAST_ROOM ? topology->rails : 1;
    drawing_make(rail, drawing->room / copies, drawing->dot_of, drawing);
    uint32_t dots = drawing->dot_count;
    uint32_t captions = drawing->caption_count;
    struct spot low;
    struct spot high;
    drawing_bounds(drawing, &low, &high);
    double extent = MAX(high.x - low.x, high.y - low.y);
    double pitch = high.y - low.y + (extent > 0 ? 0.15 * extent : 1);
    for (uint32_t id = rail->switches; id < topology->switches; id++) {
        drawing->dot_of[id] =
            (uint16_t)(drawing->dot_of[id % rail->switches] + id / rail->switches % copies * dots);
    }
    for (uint32_t copy = 1; copy < copies; copy++) {
        for (uint32_t i = 0; i < dots; i++) {
            struct spot dot = drawing->dots[i];
            drawing->dots[drawing->dot_count++] = (struct spot){dot.x, dot.y + copy * pitch};
        }
        for (uint32_t i = 0; i < captions; i++) {
            struct caption caption = drawing->captions[i];
            caption.spot.y += copy * pitch;
            drawing_add_caption(drawing, caption.spot, label_format("%s", caption.text));
        }
    }
}

static const struct topology_ops rails_topology = {
    .wire = wire, .route = route, .name = name, .draw = draw};

wattif_status rails_build(const struct machine_topology *given, uint32_t needed_nodes,
                          struct topology *out, wattif_error *err)
{
    uint32_t cards = given->has_card_per_rail ? given->rails : 1;
    if (topology_ops_of(given->kind)->direction) {
        return error_set(err, WATTIF_EINPUT,
                         "topology.rails: a torus's nodes are part of their switches, so it has "
                         "one rail; raise link.bandwidth instead");
    }
    if (given->nodes_per_switch % cards != 0 || given->nodes % cards != 0) {
        return error_set(err, WATTIF_EINPUT,
                         "with a card for each rail, topology.nodes and topology.nodes_per_switch "
                         "count cards; make them multiples of %u",
                         cards);
    }
    struct machine_topology one = *given;
    one.rails = 1;
    one.nodes /= cards;
    one.nodes_per_switch /= cards;
    struct topology *rail = out->rail = malloc(sizeof *rail);
    if (!rail) {
        return error_no_memory(err);
    }
    wattif_status status = topology_build(&one, CEIL_DIV(needed_nodes, cards), rail, err);
    if (status != WATTIF_OK) {
        return status;
    }
    *out = *rail;
    out->ops = &rails_topology;
    out->shape = out->routes = NULL;
    out->rail = rail;
    out->rails = given->rails;
    out->has_card_per_rail = given->has_card_per_rail;
    out->nodes *= cards;
    out->nodes_per_switch *= cards;
    out->summary = label_format("%u rails of a %s", given->rails, rail->summary.text);
    if (out->nodes_per_switch > TOPOLOGY_MOST_SLOTS) {
        return error_set(err, WATTIF_EINPUT,
                         "a switch would have over %d cards; set topology.nodes_per_switch",
                         TOPOLOGY_MOST_SLOTS);
    }
    return topology_set_size(out, rail->node_switches, (double)rail->switches * given->rails,
                             rail->radix + port_shift(out, 0), err);
}
