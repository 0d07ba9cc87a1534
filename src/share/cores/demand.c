// SPDX-License-Identifier: BSD-3-Clause
// The policies of `share run`.
#include "cores/demand.h"

#include <math.h>
#include <strings.h>

#include "base/array.h"

// Less than this of a CPU is the polling of a sleeper, or an error of measurement.
static const double NEGLIGIBLE_LOAD = 0.15;

static unsigned by_load(double load, unsigned allocated)
{
    return (unsigned)fmin(ceil(fmax(load - NEGLIGIBLE_LOAD, 0)), allocated);
}

static unsigned everything(double load, unsigned allocated)
{
    (void)load;
    return allocated;
}

const struct demand_policy demand_policies[] = {
    {"demand", "Ask for as many CPUs as it has threads that run or wait to (default)", by_load},
    {"equal", "Keep an equal share, even while asleep", everything},
    {NULL, NULL, NULL},
};

wattif_status demand_policy_find(const char *name, const struct demand_policy **out,
                                 wattif_error *err)
{
    for (const struct demand_policy *policy = demand_policies; policy->name; policy++) {
        if (strcasecmp(name, policy->name) == 0) {
            *out = policy;
            return WATTIF_OK;
        }
    }
    error_format(err, "there is no policy '%.80s' for programs that report no work; choose", name);
    for (const struct demand_policy *policy = demand_policies; policy->name; policy++) {
        error_append(err, "%s %s", policy == demand_policies ? "" : " or", policy->name);
    }
    return WATTIF_EINPUT;
}

struct demand demand_start(const struct demand_policy *policy, unsigned allocated)
{
    struct demand demand = {.policy = policy, .allocated = allocated};
    for (size_t i = 0; i < DEMAND_LOOKS; i++) {
        demand.recent[i] = allocated;
    }
    return demand;
}

unsigned demand_update(struct demand *demand, double load)
{
    demand->recent[demand->next++ % DEMAND_LOOKS] = demand->policy->wanted(load, demand->allocated);
    unsigned wanted = 0;
    for (size_t i = 0; i < DEMAND_LOOKS; i++) {
        wanted = MAX(wanted, demand->recent[i]);
    }
    return wanted;
}
