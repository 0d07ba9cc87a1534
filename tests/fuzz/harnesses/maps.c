// SPDX-License-Identifier: BSD-3-Clause
// TraceR's binary maps: the global one, and one for each of two jobs. Any may be empty.
#include "fuzz/harness.h"
#include "fuzz/replays.h"
#include "replay/map_files.h"

wattif_status fuzz_maps(struct input input, wattif_error *err)
{
    const char *paths[] = {"global_map.bin", "job0", "job1"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct input part = input_part(&input);
        paths[i] = part.size > 0 ? input_save(part, paths[i]) : NULL;
    }
    struct placement_rule rule = {0};
    wattif_status status = map_files_read(paths[0], paths + 1, small_jobs(), 2, &rule, err);
    if (status == WATTIF_OK) {
        status = replay_small((struct replay_request){.placement = &rule}, err);
    }
    placement_rule_clear(&rule);
    return status;
}
