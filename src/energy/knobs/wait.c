// SPDX-License-Identifier: BSD-3-Clause
// Whether waiting threads and ranks spin.
#include <stdlib.h>
#include <strings.h>

#include "energy/dial.h"

static const struct {
    const char *name;
    const char *values[2]; // active and passive
} variables[] = {
    {"OMP_WAIT_POLICY", {"active", "passive"}},
    {"GOMP_SPINCOUNT", {NULL, NULL}}, // these two would overrule it
    {"KMP_BLOCKTIME", {NULL, NULL}},
    {"OMPI_MCA_mpi_yield_when_idle", {"0", "1"}},
    {"MPIR_CVAR_POLLS_BEFORE_YIELD", {"0", "1"}},
    {"I_MPI_WAIT_MODE", {"0", "1"}},
};

static void describe(const struct node *node, struct knob_range *range)
{
    (void)node;
    const char *policy = getenv(variables[0].name);
    range->present = policy && strcasecmp(policy, "passive") == 0;
    range->values[range->count++] = 0;
    range->values[range->count++] = 1;
    range->why = reason_format("through the variables of OpenMP and MPI");
}

static bool give(double choice, struct exporter exporter)
{
    bool is_given = true;
    for (size_t i = 0; is_given && i < COUNT_OF(variables); i++) {
        is_given =
            exporter.put(exporter.context, variables[i].name, variables[i].values[choice != 0]);
    }
    return is_given;
}

static const struct knob_ops ops = {.range = describe, .give = give};

const struct knob wait_knob = {"wait", UNIT_NONE, "active|passive",
                               "How OpenMP and MPI wait: active or passive", &ops};
