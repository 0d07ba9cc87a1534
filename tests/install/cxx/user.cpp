// SPDX-License-Identifier: BSD-3-Clause
// Replays a pattern inside a region, from C++.
#include <cstdio>

#include <wattif/wattif.h>

int main()
{
    wattif::region guard("user_region");
    const char *pattern = "barrier:ranks=8";
    wattif_replay_options options{};
    options.size = sizeof options;
    options.machine = "torus";
    wattif_replay *replay = nullptr;
    if (wattif_replay_open(&pattern, 1, &replay, nullptr) != WATTIF_OK ||
        wattif_replay_run(replay, &options, nullptr) != WATTIF_OK) {
        return 1;
    }
    std::printf("wattif %s replayed %u ranks\n", WATTIF_VERSION,
                wattif_replay_job(replay, 0)->ranks);
    wattif_replay_close(replay);
}
