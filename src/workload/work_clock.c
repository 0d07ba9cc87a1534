// SPDX-License-Identifier: BSD-3-Clause
// Putting a trace's clock into words.
#include "workload/work_clock.h"

struct label work_clock_describe(const struct work_clock *clock)
{
    if (!work_clock_is_counter(clock)) {
        return label_format("%s", work_clock_is_cpu(clock) ? "CPU time" : "the wall clock");
    }
    return label_format("%s at %.4g a second, %s", clock->name.text, clock->per_second,
                        clock->origin.text);
}

struct work_clock work_clock_at(struct work_clock clock, double per_second)
{
    if (per_second > 0 && work_clock_is_counter(&clock)) {
        clock.per_second = per_second;
        clock.origin = label_format("the machine's node.counter_rate");
    }
    return clock;
}
