// SPDX-License-Identifier: BSD-3-Clause
// A file of clocks for the ranks.
#include <math.h>

#include "fuzz/harness.h"
#include "fuzz/replays.h"
#include "replay/clock_file.h"

wattif_status fuzz_clock_file(struct input input, wattif_error *err)
{
    double hertz[2 * SMALL_RANKS];
    wattif_status status =
        clock_file_read(input_save(input, "clocks"), hertz, COUNT_OF(hertz), err);
    for (size_t i = 0; i < COUNT_OF(hertz); i++) {
        hertz[i] = isnan(hertz[i]) ? 2e9 : hertz[i];
    }
    return status == WATTIF_OK ? replay_small((struct replay_request){.rank_hertz = hertz}, err)
                               : status;
}
