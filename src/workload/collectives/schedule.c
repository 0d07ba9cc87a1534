// SPDX-License-Identifier: BSD-3-Clause
// Runs a schedule up to the wanted round.
#include "workload/collectives/schedule.h"

#include "workload/collectives/algorithms.h"

bool walk_nested(struct walk *walk, struct collective_plan plan, const struct collective_call *call)
{
    const struct schedule *schedule = (const struct schedule *)plan.algorithm;
    struct walk nested = {
        .call = call,
        .options = schedule->options,
        .segment_bytes = plan.segment_bytes,
        .width = plan.width,
        .index = walk->index,
        .round = walk->round,
    };
    bool found = schedule->run(&nested);
    walk->index = nested.index;
    return found;
}

bool schedule_round(const struct collective_plan *plan, const struct collective_call *call,
                    uint32_t index, struct round *round)
{
    return walk_nested(&(struct walk){.index = index, .round = round}, *plan, call);
}

static bool no_rounds(struct walk *walk)
{
    (void)walk;
    return false;
}

SCHEDULE(no_messages, no_rounds);
