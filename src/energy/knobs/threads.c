// SPDX-License-Identifier: BSD-3-Clause
// The number of threads in each process.
#include <stdlib.h>

#include "energy/dial.h"

#define VARIABLE "OMP_NUM_THREADS"

static void describe(const struct node *node, struct knob_range *range)
{
    const char *given = getenv(VARIABLE);
    long present = given ? strtol(given, NULL, 10) : 0;
    range->present = present > 0 ? (double)MIN(present, CPUS_MOST) : (double)node->job_cpus.count;
    size_t step = CEIL_DIV(node->job_cpus.count, KNOB_MOST_VALUES - 1);
    for (size_t count = step; count <= node->job_cpus.count; count += step) {
        stops_add(range->values, &range->count, (double)count);
    }
    stops_add(range->values, &range->count, range->present);
    range->why = reason_format("through " VARIABLE);
}

// These libraries follow OpenMP's variable unless they have their own.
static bool give(double count, struct exporter exporter)
{
    static const char *const own[] = {"MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS",
                                      "BLIS_NUM_THREADS"};
    for (size_t i = 0; i < COUNT_OF(own); i++) {
        exporter.put(exporter.context, own[i], NULL);
    }
    return exporter.put(exporter.context, VARIABLE, label_format("%.0f", count).text);
}

static const struct knob_ops ops = {.range = describe, .give = give};

const struct knob threads_knob = {"threads", UNIT_NONE, NULL, "OpenMP's threads in each process",
                                  &ops};
