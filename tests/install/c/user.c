// SPDX-License-Identifier: BSD-3-Clause
// Replays a pattern inside a region, which needs the library to find its plugin.
#include <stdio.h>

#include <wattif/wattif.h>

int main(void)
{
    const char *pattern = "barrier:ranks=8";
    wattif_replay_options options = {.size = sizeof options, .machine = "torus"};
    wattif_replay *replay = NULL;
    wattif_error err;

    wattif_region_begin("user_region");
    wattif_status status = wattif_replay_open(&pattern, 1, &replay, &err);
    status = status == WATTIF_OK ? wattif_replay_run(replay, &options, &err) : status;
    wattif_region_end("user_region");

    if (status == WATTIF_OK) {
        printf("wattif %s replayed %u ranks\n", WATTIF_VERSION,
               wattif_replay_job(replay, 0)->ranks);
    } else {
        fprintf(stderr, "%s\n", err.text);
    }
    wattif_replay_close(replay);
    return status != WATTIF_OK;
}
