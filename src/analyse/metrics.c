// SPDX-License-Identifier: BSD-3-Clause
// What a metric's name says of it.
#include "analyse/metrics.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

const char *metric_default(const struct run *run)
{
    return isnan(run_number(run, WHOLE_RUN, "benchmark_seconds")) ? "wall_seconds"
                                                                  : "benchmark_seconds";
}

const char *metric_covers(const struct run *run, const char *name)
{
    const char *covers = metric_is_metered(name) ? run_fact(run, "", FACT_COVERS) : NULL;
    return covers ? covers : "";
}

bool metric_is_better_higher(const char *name)
{
    static const char *const parts[] = {"_per_second", "_per_joule", "_per_watt", "_per_cycle",
                                        "_hit_ratio",  "_hertz",     "bandwidth", "throughput",
                                        "efficiency",  "verified"};
    bool is_higher = text_ends_with(name, "flops") || strcmp(name, "ipc") == 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        is_higher |= strstr(name, parts[i]) != NULL;
    }
    return is_higher && !text_ends_with(name, "_seconds");
}

bool metric_is_speed(const char *name)
{
    return text_ends_with(name, "_seconds") || text_ends_with(name, "_per_second");
}
