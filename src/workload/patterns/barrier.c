// SPDX-License-Identifier: BSD-3-Clause
// Compute, then wait for all ranks with the machine's own algorithm.
#include "workload/patterns/steps.h"

static struct op op(const struct pattern *pattern, struct pattern_moment at)
{
    return step_of_collective(pattern, at, COLLECTIVE_BARRIER, CALL_BARRIER);
}

const struct pattern_kind barrier_pattern = {"barrier", "The machine's MPI_Barrier", "",
                                             0,         prepare_collective,          op};
