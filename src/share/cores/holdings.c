// SPDX-License-Identifier: BSD-3-Clause
// Turns a program's grants into spans, one for each time that it had a CPU for one reason.
#include "cores/holdings.h"

#include <stdlib.h>

#include "base/host.h"

static bool has(const struct grant *grant, unsigned cpu)
{
    return grant->reason != GRANT_ASLEEP && cpus_has(&grant->mask, cpu);
}

static void end_holding(struct holdings *holdings, unsigned cpu, double now_seconds)
{
    struct holding holding = {cpu, holdings->present.reason, holdings->since_seconds[cpu],
                              now_seconds};
    if (cpus_has(&holdings->present.held, cpu)) {
        holdings->held_cpu_seconds += now_seconds - holding.start_seconds;
    }
    if (holdings->past.count == HOLDINGS_MOST_SPANS || !ARRAY_PUSH(holdings->past, holding)) {
        holdings->dropped++;
    }
}

void holdings_change(struct holdings *holdings, const struct grant *grant, double now_seconds)
{
    const struct grant *old = &holdings->present;
    for (unsigned cpu = 0; cpu < SET_MOST_CPUS; cpu++) {
        bool goes_on = has(old, cpu) && has(grant, cpu) && old->reason == grant->reason &&
                       cpus_has(&old->held, cpu) == cpus_has(&grant->held, cpu);
        if (has(old, cpu) && !goes_on) {
            end_holding(holdings, cpu, now_seconds);
        }
        if (has(grant, cpu) && !goes_on) {
            holdings->since_seconds[cpu] = now_seconds;
        }
    }
    holdings->moves += cpus_count(&old->mask) > 0 && cpus_count(&grant->mask) > 0 &&
                       !cpus_equal(&old->mask, &grant->mask);
    holdings->present = *grant;
}

void holdings_finish(struct holdings *holdings, double now_seconds, struct run *piece)
{
    holdings_change(holdings, &(struct grant){0}, now_seconds);
    struct label host = host_name();
    for (size_t i = 0; i < holdings->past.count; i++) {
        struct holding holding = holdings->past.items[i];
        struct label part =
            label_format("%s: %s", holdings->name, grant_reason_names[holding.reason]);
        struct scope scope = {host.text, SCOPE_ALL, (int32_t)holding.cpu, PART_DECISION, part.text};
        run_add_span(piece, (struct span){scope, holding.start_seconds - piece->started_seconds,
                                          holding.end_seconds - piece->started_seconds});
    }
    run_measured(piece, scope_of_host(host.text), "held_cpu_seconds", holdings->held_cpu_seconds);
    run_measured(piece, scope_of_host(host.text), "share_moves", (double)holdings->moves);
    if (holdings->dropped > 0) {
        notes_add(&piece->notes,
                  "only the first %d holdings of a CPU are kept one by one; the totals have all",
                  HOLDINGS_MOST_SPANS);
    }
    free(holdings->past.items);
    holdings->past.items = NULL;
    holdings->past.count = holdings->past.capacity = 0;
}
