// SPDX-License-Identifier: BSD-3-Clause
// A slim fly: 2q^2 switches at most two hops apart, for a prime q (Besta and Hoefler, 2014).
// Switch (side, group, member) has the number (side * q + group) * q + member. Members of a group
// are linked if their difference is in their side's generator set, and (0, x, y) is linked to
// (1, m, c) if y = mx + c. Non-minimal routing goes by way of a random switch, and adaptive
// routing does if that looks quicker. Each hop takes the next virtual channel.
#include "network/topology.h"

#include <stdlib.h>

#include "network/drawing.h"

// A larger q is over the limit on ports.
enum { MOST_Q = 280, DETOURS_TRIED = 4 };
enum { STATE_HOPS = 7, STATE_DETOUR = 8 };

struct side {
    uint32_t generators;
    uint16_t generator[MOST_Q];
    uint16_t place[MOST_Q]; // of each difference among the generators, from 1; 0 if it is none
};

// A switch's ports lead to its nodes, to the q groups of the other side, and to its own group.
struct slimfly {
    uint32_t q;
    struct side sides[2];
    uint16_t inverse[MOST_Q];
};

struct address {
    uint32_t side;
    uint32_t group;
    uint32_t member;
};

static bool is_prime(uint32_t number)
{
    for (uint32_t divisor = 2; divisor * divisor <= number; divisor++) {
        if (number % divisor == 0) {
            return false;
        }
    }
    return number >= 2;
}

// Half as many nodes as links to other switches keep a switch balanced.
static uint32_t slots_for(const struct machine_topology *given, uint32_t q)
{
    return count_or(given->nodes_per_switch, CEIL_DIV(q + (q + 2) / 4 * 2, 2));
}

static uint32_t smallest_q(const struct machine_topology *given, uint32_t nodes)
{
    uint32_t q = 2;
    while (!is_prime(q) || 2.0 * q * q * slots_for(given, q) < nodes) {
        q++;
    }
    return q;
}

static uint32_t primitive_root(uint32_t q)
{
    for (uint32_t root = 1;; root++) {
        uint32_t order = 1;
        for (uint32_t power = root; power != 1; power = power * root % q) {
            order++;
        }
        if (order == q - 1) {
            return root;
        }
    }
}

static void add_generator(struct side *side, uint32_t difference)
{
    if (!side->place[difference]) {
        side->generator[side->generators++] = (uint16_t)difference;
        side->place[difference] = (uint16_t)side->generators;
    }
}

// For q = 4w + 1 or 4w - 1: the first w even powers of a primitive root and their negatives, and
// on the second side the odd ones.
static void compute_generators(struct slimfly *fly)
{
    uint32_t q = fly->q;
    uint32_t root = primitive_root(q);
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): q is a prime.
    for (uint32_t i = 0, power = 1; i < (q + 2) / 4 * 2; i++, power = power * root % q) {
        add_generator(&fly->sides[i % 2], power);
        add_generator(&fly->sides[i % 2], q - power);
    }
}

static uint32_t minus(uint32_t a, uint32_t b, uint32_t q)
{
    return a >= b ? a - b : a + q - b;
}

// The lowest member of a group that is linked to both; q if there is none.
static uint32_t common_member(const struct side *side, uint32_t q, uint32_t from, uint32_t to)
{
    uint32_t member = 0;
    while (member < q &&
           !(side->place[minus(member, from, q)] && side->place[minus(to, member, q)])) {
        member++;
    }
    return member;
}

static wattif_status take_generators(const struct count_list *list, const char *key, uint32_t q,
                                     struct side *side, wattif_error *err)
{
    for (uint32_t i = 0; i < list->count; i++) {
        if (list->items[i] >= q) {
            return error_set(err, WATTIF_EINPUT, "%s: %u must be less than q, which is %u", key,
                             list->items[i], q);
        }
        add_generator(side, list->items[i]);
    }
    for (uint32_t difference = 1; difference < q; difference++) {
        if (side->place[difference] && !side->place[q - difference]) {
            return error_set(err, WATTIF_EINPUT, "%s: it has %u, so it needs %u too", key,
                             difference, q - difference);
        }
        if (!side->place[difference] && common_member(side, q, 0, difference) == q) {
            return error_set(err, WATTIF_EINPUT,
                             "%s: switches would be over two hops apart; add %u, or two numbers "
                             "with that sum modulo %u",
                             key, difference, q);
        }
    }
    return WATTIF_OK;
}

static wattif_status choose_generators(const struct machine_topology *given, struct slimfly *fly,
                                       wattif_error *err)
{
    if (!given->generators[0].count && !given->generators[1].count) {
        compute_generators(fly);
        return WATTIF_OK;
    }
    if (!given->generators[0].count || !given->generators[1].count || !given->q) {
        return error_set(err, WATTIF_EINPUT,
                         "topology.x and topology.x_prime need each other, and topology.q");
    }
    static const char *const keys[] = {"topology.x", "topology.x_prime"};
    wattif_status status = WATTIF_OK;
    for (uint32_t i = 0; i < 2 && status == WATTIF_OK; i++) {
        status = take_generators(&given->generators[i], keys[i], fly->q, &fly->sides[i], err);
    }
    for (uint32_t difference = 1; difference < fly->q && status == WATTIF_OK; difference++) {
        if (!fly->sides[0].place[difference] && !fly->sides[1].place[difference]) {
            return error_set(err, WATTIF_EINPUT,
                             "topology.x_prime: switches would be over two hops apart; add %u to a "
                             "generator set",
                             difference);
        }
    }
    return status;
}

static wattif_status build(const struct machine_topology *given, struct topology *topology,
                           wattif_error *err)
{
    uint32_t q = given->q ? given->q : smallest_q(given, topology->nodes);
    if (!is_prime(q) || q > MOST_Q) {
        return error_set(err, WATTIF_EINPUT,
                         "topology.q: a slim fly needs a prime below %d, and %u is not one", MOST_Q,
                         q);
    }
    struct slimfly *fly = topology->shape = calloc(1, sizeof *fly);
    if (!fly) {
        return error_no_memory(err);
    }
    fly->q = q;
    for (uint32_t number = 1; number < q; number++) {
        while (number * fly->inverse[number] % q != 1) {
            fly->inverse[number]++;
        }
    }
    wattif_status status = choose_generators(given, fly, err);
    if (status != WATTIF_OK) {
        return status;
    }
    uint32_t slots = topology->nodes_per_switch = slots_for(given, q);
    topology->groups = 2 * q;
    topology->virtual_channels = topology->routing == ROUTING_STATIC ? 2 : 4;
    topology->summary =
        label_format("slim fly of q = %u with %u node%s on a switch", q, slots, plural(slots));
    uint32_t local_ports = MAX(fly->sides[0].generators, fly->sides[1].generators);
    return topology_set_size(topology, 2.0 * q * q, 2.0 * q * q, slots + q + local_ports, err);
}

static struct address address_of(const struct slimfly *fly, uint32_t id)
{
    uint32_t group = id / fly->q;
    uint32_t side = group >= fly->q;
    return (struct address){side, group - side * fly->q, id % fly->q};
}

// The member of a group on the other side that `from` is linked to.
static uint32_t member_across(uint32_t q, struct address from, uint32_t group)
{
    uint32_t product = from.group * group % q;
    return from.side ? (from.member + product) % q : minus(from.member, product, q);
}

static struct wire wire(const struct topology *topology, uint32_t id, uint32_t port)
{
    const struct slimfly *fly = topology->shape;
    uint32_t q = fly->q;
    struct address from = address_of(fly, id);
    uint32_t link = port - topology->nodes_per_switch;
    if (link < q) {
        return (struct wire){LINK_GLOBAL,
                             ((1 - from.side) * q + link) * q + member_across(q, from, link)};
    }
    const struct side *side = &fly->sides[from.side];
    return (struct wire){link - q < side->generators ? LINK_LOCAL : LINK_NONE,
                         id - from.member + (from.member + side->generator[link - q]) % q};
}

struct way {
    uint32_t link; // the first
    uint32_t hops;
};

// Where there are two ways, the one that starts with a global link is taken.
static struct way shortest_way(const struct slimfly *fly, uint32_t from_id, uint32_t to_id)
{
    uint32_t q = fly->q;
    struct address from = address_of(fly, from_id);
    struct address to = address_of(fly, to_id);
    const struct side *side = &fly->sides[from.side];
    if (from.side != to.side) {
        uint32_t miss = minus(to.member, member_across(q, from, to.group), q);
        if (miss == 0 || fly->sides[to.side].place[miss]) {
            return (struct way){to.group, miss ? 2 : 1};
        }
        return (struct way){q + side->place[miss] - 1, 2};
    }
    uint32_t rise = minus(to.member, from.member, q);
    if (from.group != to.group) {
        // Two points lie on one line, and two lines meet in one point.
        uint32_t run = from.side ? minus(from.group, to.group, q) : minus(to.group, from.group, q);
        return (struct way){rise * fly->inverse[run] % q, 2};
    }
    if (rise == 0 || side->place[rise]) {
        return (struct way){q + side->place[rise] - 1, rise != 0};
    }
    uint32_t between = common_member(side, q, from.member, to.member);
    return (struct way){q + side->place[minus(between, from.member, q)] - 1, 2};
}

static uint32_t random_other(const struct topology *topology, const struct router *router)
{
    const struct slimfly *fly = topology->shape;
    uint32_t other = random_below(router->random, 2 * fly->q * fly->q - 1);
    return other + (other >= router->id);
}

// Of the direct way and a few detours, the one with the least product of load and hops.
static uint32_t quickest_via(const struct topology *topology, const struct router *router,
                             uint32_t to)
{
    uint32_t best = to;
    int64_t least = INT64_MAX;
    for (uint32_t tried = 0; tried <= DETOURS_TRIED && least > 0; tried++) {
        uint32_t via = tried ? random_other(topology, router) : to;
        struct way way = shortest_way(topology->shape, router->id, via);
        int64_t hops = way.hops + shortest_way(topology->shape, via, to).hops;
        int64_t cost = hops * router_load(router, topology->nodes_per_switch + way.link);
        if (cost < least) {
            least = cost;
            best = via;
        }
    }
    return best;
}

static struct hop route(const struct topology *topology, const struct router *router,
                        struct heading *heading, uint32_t slot)
{
    (void)slot;
    uint32_t hops = heading->state & STATE_HOPS;
    bool is_on_detour = heading->state & STATE_DETOUR && heading->via != router->id;
    if (hops == 0 && topology->routing != ROUTING_STATIC) {
        heading->via = topology->routing == ROUTING_NONMINIMAL
                           ? random_other(topology, router)
                           : quickest_via(topology, router, heading->to_switch);
        is_on_detour = true;
    }
    heading->state = (hops + 1) | (is_on_detour ? STATE_DETOUR : 0);
    struct way way =
        shortest_way(topology->shape, router->id, is_on_detour ? heading->via : heading->to_switch);
    return (struct hop){topology->nodes_per_switch + way.link, (uint16_t)hops, false};
}

static struct label name(const struct topology *topology, uint32_t id)
{
    struct address address = address_of(topology->shape, id);
    return label_format("switch (%u,%u,%u)", address.side, address.group, address.member);
}

// Each side is a plane, in which a group is a row.
static void draw(const struct topology *topology, struct drawing *drawing)
{
    const struct slimfly *fly = topology->shape;
    drawing_as_planes(drawing, 3, (uint32_t[]){fly->q, fly->q, 2});
    drawing->bends_links = true;
    uint32_t sides = drawing->caption_count;
    drawing->caption_count = 0;
    for (uint32_t side = 0; side < sides; side++) {
        drawing_add_caption(drawing, drawing->captions[side].spot, label_format("side %u", side));
    }
}

const struct topology_ops slimfly_topology = {.keys = "q x x_prime",
                                              .build = build,
                                              .wire = wire,
                                              .route = route,
                                              .name = name,
                                              .draw = draw};
