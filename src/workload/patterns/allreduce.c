// SPDX-License-Identifier: BSD-3-Clause
// Compute, then reduce over all ranks with the machine's own algorithm.
#include "workload/patterns/steps.h"

static struct op op(const struct pattern *pattern, struct pattern_moment at)
{
    return step_of_collective(pattern, at, COLLECTIVE_ALLREDUCE, CALL_ALLREDUCE);
}

const struct pattern_kind allreduce_pattern = {
    "allreduce", "The machine's MPI_Allreduce", "", 0, prepare_collective, op};
