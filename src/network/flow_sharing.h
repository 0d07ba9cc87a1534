// SPDX-License-Identifier: BSD-3-Clause
// Max-min fair rates for flows that share links.
#ifndef WATTIF_NETWORK_FLOW_SHARING_H
#define WATTIF_NETWORK_FLOW_SHARING_H

#include "base/clock.h"
#include "base/pool.h"

// What one flow needs of one link.
struct usage {
    uint32_t next; // of the flow
    uint32_t port;
    uint32_t flow;
    uint32_t older; // on the link
    uint32_t newer;
    float ps_per_byte; // link time for each byte of the whole message
    uint32_t paths;    // how many of the flow's paths cross the link
};

struct flow {
    uint32_t next;
    uint32_t usages;
    uint32_t parcel;
    uint32_t visit;
    double bytes_per_ps;
    double bytes_left; // at `updated_at`
    ps_t updated_at;
    ps_t started_at;
    ps_t alarm_at; // its earliest event in the calendar
    ps_t tail_ps;  // from its end until its delivery
};

struct shared_link {
    uint32_t newest; // usage
    uint32_t slot;   // in `touched`, plus one; 0 if it is not there
};

struct touched_link {
    uint32_t port;
    uint32_t unsettled;
    double spare;       // share of the link's time that settled flows leave
    double ps_per_byte; // of the unsettled flows together
};

struct bottleneck {
    double bytes_per_ps;
    uint32_t slot;
};

// Zeroed but for `links`, it has no flows.
struct sharing {
    struct shared_link *links; // for each port
    POOL(struct flow) flows;
    POOL(struct usage) usages;
    size_t flow_count;
    uint32_t visit;
    ARRAY(struct touched_link) touched;
    ARRAY(struct bottleneck) heap;
};

// The functions that return bool return false when memory runs out.

// Adds one path's crossing of a link to a flow. A flow's paths are added before another's.
bool sharing_use(struct sharing *sharing, uint32_t flow, uint32_t port, double ps_per_byte);

// Notes a flow's links for the next solve if others use them too, which sets *is_shared.
bool sharing_touch(struct sharing *sharing, uint32_t flow, bool *is_shared);

// The rate of a flow if each of its links were shared equally.
double sharing_equal_rate(const struct sharing *sharing, uint32_t flow);

// Takes a flow off its links, and gives it back to the pool.
void sharing_remove(struct sharing *sharing, uint32_t flow);

// Gives a new rate to every flow that the touched links reach, through shared links.
bool sharing_solve(struct sharing *sharing,
                   void (*set_rate)(void *context, uint32_t flow, double bytes_per_ps),
                   void *context);

void sharing_clear(struct sharing *sharing);

#endif
