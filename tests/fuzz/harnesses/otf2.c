// SPDX-License-Identifier: BSD-3-Clause
// An OTF2 archive: its anchor, its definitions, and two files for each of three ranks.
#include "fuzz/harness.h"
#include "fuzz/traces.h"

wattif_status fuzz_otf2(struct input input, wattif_error *err)
{
    return replay_trace(save_otf2(input), NULL, err);
}
