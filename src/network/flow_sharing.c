// SPDX-License-Identifier: BSD-3-Clause
// Max-min fairness by progressive filling: the link with the least to give each flow settles its
// flows' rates, and so on.
#include "network/flow_sharing.h"

#include <math.h>

// Enough of a link's flows to tell how crowded it is.
enum { SAMPLED_USAGES = 64 };

bool sharing_use(struct sharing *sharing, uint32_t flow, uint32_t port, double ps_per_byte)
{
    struct shared_link *link = &sharing->links[port];
    if (link->newest && sharing->usages.items[link->newest].flow == flow) {
        sharing->usages.items[link->newest].ps_per_byte += (float)ps_per_byte;
        sharing->usages.items[link->newest].paths++;
        return true;
    }
    uint32_t index = POOL_TAKE(sharing->usages);
    if (!index) {
        return false;
    }
    struct usage *usages = sharing->usages.items;
    uint32_t *list = &sharing->flows.items[flow].usages;
    usages[index] =
        (struct usage){*list, port, flow, link->newest, POOL_NONE, (float)ps_per_byte, 1};
    // Entry 0 is nobody's, so writing to it does no harm.
    usages[link->newest].newer = index;
    link->newest = *list = index;
    return true;
}

static struct touched_link *touch_link(struct sharing *sharing, uint32_t port)
{
    struct shared_link *link = &sharing->links[port];
    if (!link->slot) {
        if (!ARRAY_PUSH(sharing->touched, (struct touched_link){.port = port, .spare = 1})) {
            return NULL;
        }
        link->slot = (uint32_t)sharing->touched.count;
    }
    return &sharing->touched.items[link->slot - 1];
}

bool sharing_touch(struct sharing *sharing, uint32_t flow, bool *is_shared)
{
    const struct usage *usages = sharing->usages.items;
    for (uint32_t i = sharing->flows.items[flow].usages; i; i = usages[i].next) {
        if (usages[i].older || usages[i].newer) {
            *is_shared = true;
            if (!touch_link(sharing, usages[i].port)) {
                return false;
            }
        }
    }
    return true;
}

double sharing_equal_rate(const struct sharing *sharing, uint32_t flow)
{
    const struct usage *usages = sharing->usages.items;
    double slowest = 0;
    for (uint32_t i = sharing->flows.items[flow].usages; i; i = usages[i].next) {
        double ps_per_byte = 0;
        uint32_t other = sharing->links[usages[i].port].newest;
        for (int seen = 0; other && seen < SAMPLED_USAGES; seen++, other = usages[other].older) {
            ps_per_byte += usages[other].ps_per_byte;
        }
        slowest = MAX(slowest, ps_per_byte);
    }
    return 1 / slowest;
}

void sharing_remove(struct sharing *sharing, uint32_t flow)
{
    struct usage *usages = sharing->usages.items;
    for (uint32_t i = sharing->flows.items[flow].usages, next; i; i = next) {
        struct usage usage = usages[i];
        next = usage.next;
        usages[usage.older].newer = usage.newer;
        *(usage.newer ? &usages[usage.newer].older : &sharing->links[usage.port].newest) =
            usage.older;
        POOL_GIVE(sharing->usages, i);
    }
    POOL_GIVE(sharing->flows, flow);
    sharing->flow_count--;
}

// Marks the flows that the touched links reach, touching their other links in turn.
static bool spread(struct sharing *sharing, size_t *reached)
{
    const struct usage *usages = sharing->usages.items;
    for (size_t slot = 0; slot < sharing->touched.count && *reached < sharing->flow_count; slot++) {
        uint32_t port = sharing->touched.items[slot].port;
        for (uint32_t on_link = sharing->links[port].newest; on_link;
             on_link = usages[on_link].older) {
            struct flow *flow = &sharing->flows.items[usages[on_link].flow];
            if (flow->visit == sharing->visit) {
                continue;
            }
            flow->visit = sharing->visit;
            ++*reached;
            for (uint32_t i = flow->usages; i; i = usages[i].next) {
                struct touched_link *link = touch_link(sharing, usages[i].port);
                if (!link) {
                    return false;
                }
                link->unsettled++;
                link->ps_per_byte += usages[i].ps_per_byte;
            }
        }
    }
    return true;
}

static void sift_down(struct bottleneck *heap, size_t count, size_t at)
{
    struct bottleneck moved = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1].bytes_per_ps < heap[child].bytes_per_ps;
        if (heap[child].bytes_per_ps >= moved.bytes_per_ps) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

static double fair_rate(const struct touched_link *link)
{
    return link->unsettled > 0 && link->ps_per_byte > 0 ? link->spare / link->ps_per_byte
                                                        : INFINITY;
}

static void settle(struct sharing *sharing, struct flow *flow, double bytes_per_ps)
{
    const struct usage *usages = sharing->usages.items;
    flow->visit = 0;
    for (uint32_t i = flow->usages; i; i = usages[i].next) {
        struct touched_link *link =
            &sharing->touched.items[sharing->links[usages[i].port].slot - 1];
        link->unsettled--;
        link->spare -= bytes_per_ps * usages[i].ps_per_byte;
        link->ps_per_byte -= usages[i].ps_per_byte;
    }
}

bool sharing_solve(struct sharing *sharing,
                   void (*set_rate)(void *context, uint32_t flow, double bytes_per_ps),
                   void *context)
{
    size_t unsettled = 0;
    sharing->visit = sharing->visit % (UINT32_MAX - 1) + 1;
    if (!spread(sharing, &unsettled) || !ARRAY_RESERVE(sharing->heap, sharing->touched.count)) {
        return false;
    }
    struct bottleneck *heap = sharing->heap.items;
    size_t count = sharing->touched.count;
    for (size_t slot = count; slot-- > 0;) {
        heap[slot] = (struct bottleneck){fair_rate(&sharing->touched.items[slot]), (uint32_t)slot};
        sift_down(heap, count, slot);
    }
    // A link's fair rate only rises as flows settle, so a stale entry is merely early.
    const struct usage *usages = sharing->usages.items;
    while (unsettled > 0 && count > 0) {
        const struct touched_link *link = &sharing->touched.items[heap[0].slot];
        double rate = heap[0].bytes_per_ps;
        if (link->unsettled > 0 && fair_rate(link) > rate * (1 + 1e-9)) {
            heap[0].bytes_per_ps = fair_rate(link);
            sift_down(heap, count, 0);
            continue;
        }
        for (uint32_t i = sharing->links[link->port].newest; link->unsettled > 0;
             i = usages[i].older) {
            struct flow *flow = &sharing->flows.items[usages[i].flow];
            if (flow->visit == sharing->visit) {
                settle(sharing, flow, rate);
                set_rate(context, usages[i].flow, rate);
                unsettled--;
            }
        }
        heap[0] = heap[--count];
        sift_down(heap, count, 0);
    }
    for (size_t slot = 0; slot < sharing->touched.count; slot++) {
        sharing->links[sharing->touched.items[slot].port].slot = 0;
    }
    sharing->touched.count = 0;
    return true;
}

void sharing_clear(struct sharing *sharing)
{
    free(sharing->links);
    free(sharing->flows.items);
    free(sharing->usages.items);
    free(sharing->touched.items);
    free(sharing->heap.items);
}
