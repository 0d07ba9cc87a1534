// SPDX-License-Identifier: BSD-3-Clause
// A BigSim trace: its summary file and two files of tasks.
#include "fuzz/harness.h"
#include "fuzz/traces.h"

wattif_status fuzz_bigsim(struct input input, wattif_error *err)
{
    return replay_trace(save_bigsim(input), NULL, err);
}
