// SPDX-License-Identifier: BSD-3-Clause
// One program's part in sharing a host's CPUs, played by the wattif that started it.
#ifndef WATTIF_CORES_TENANT_H
#define WATTIF_CORES_TENANT_H

// Each tenant says in the roster what its program wants, works out the whole split for itself, and
// moves only its own program. It is woken by SIGCHLD, and adopts its program's orphans.

#include <sys/types.h>

#include "cores/demand.h"
#include "record/run.h"

struct tenant_terms {
    const char *name;
    const struct demand_policy *policy;
    bool resizes_teams;
};

struct tenant;

// Claims the CPUs on which this process may run. The caller holds the signals, and closes *out.
wattif_status tenant_open(const struct tenant_terms *terms, struct tenant **out, wattif_error *err);
void tenant_close(struct tenant *tenant); // accepts NULL

unsigned tenant_allocated(const struct tenant *tenant);

// In this order: with the child before it becomes the program; while that runs, after any signal
// and after the seconds that it gives; and once it has ended.
void tenant_start(struct tenant *tenant, pid_t program);
double tenant_tick(struct tenant *tenant);
void tenant_finish(struct tenant *tenant, struct run *piece);

#endif
