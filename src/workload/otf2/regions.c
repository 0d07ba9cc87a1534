// SPDX-License-Identifier: BSD-3-Clause
// Sums each region's own time in a stretch, so that many short calls count as one long one.
#include "workload/otf2/regions.h"

#include <stdlib.h>

#include "workload/workload.h"

static uint16_t innermost(const struct region_stack *stack)
{
    return stack->open.count ? stack->open.items[stack->open.count - 1] : 0;
}

void region_stack_compute(struct region_stack *stack, uint64_t now)
{
    if (now <= stack->since) {
        return;
    }
    uint16_t region = innermost(stack);
    if (!ARRAY_RESERVE(stack->times, (size_t)region + 1) ||
        (stack->times.items[region].ticks == 0 && !ARRAY_PUSH(stack->used, region))) {
        stack->is_out_of_memory = true;
        return;
    }
    stack->times.items[region].ticks += now - stack->since;
    stack->times.items[region].until = stack->since = now;
}

void region_stack_excuse(struct region_stack *stack, uint64_t ticks)
{
    uint16_t region = innermost(stack);
    struct region_time *time = region < stack->times.capacity ? &stack->times.items[region] : NULL;
    if (time && time->ticks > 0) {
        // It keeps a tick, by which it is known to be among the used.
        time->ticks -= MIN(ticks, time->ticks - 1);
    }
}

void region_stack_enter(struct region_stack *stack, uint16_t region)
{
    stack->is_out_of_memory |= !ARRAY_PUSH(stack->open, region);
}

void region_stack_leave(struct region_stack *stack)
{
    stack->open.count -= stack->open.count > 0;
}

uint16_t region_stack_end_stretch(struct region_stack *stack)
{
    uint64_t most_ticks = 0;
    for (size_t i = 0; i < stack->used.count; i++) {
        most_ticks = MAX(most_ticks, stack->times.items[stack->used.items[i]].ticks);
    }
    uint16_t last = 0;
    uint64_t until = 0;
    for (size_t i = 0; i < stack->used.count; i++) {
        struct region_time *time = &stack->times.items[stack->used.items[i]];
        if (time->ticks >= most_ticks / WORKLOAD_SLIVER && time->until > until) {
            last = stack->used.items[i];
            until = time->until;
        }
        time->ticks = 0;
    }
    stack->used.count = 0;
    return last;
}

void region_stack_clear(struct region_stack *stack)
{
    free(stack->open.items);
    free(stack->times.items);
    free(stack->used.items);
}
