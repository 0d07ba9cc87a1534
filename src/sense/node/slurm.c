// SPDX-License-Identifier: BSD-3-Clause
// The energy that Slurm's accounting has for a run's steps.
#include "sense/monitor.h"

bool monitor_ask_slurm(struct run *run)
{
    (void)run;
    return false;
}
