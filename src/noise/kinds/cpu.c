// SPDX-License-Identifier: BSD-3-Clause
// Noise on a CPU: arithmetic that touches no memory.
#include "base/random.h"
#include "noise/kind.h"

enum { HASHES_AT_A_TIME = 16384 };

static wattif_status compute(struct noise_tool *tool, size_t bytes, double seconds, uint64_t *done,
                             wattif_error *err)
{
    (void)bytes, (void)seconds, (void)err;
    struct random random = {tool->position};
    uint64_t sum = 0;
    for (int i = 0; i < HASHES_AT_A_TIME; i++) {
        sum += random_next(&random);
    }
    tool->position = sum;
    *done = HASHES_AT_A_TIME;
    return WATTIF_OK;
}

const struct noise_kind noise_cpu = {
    .name = "cpu",
    .letter = 'C',
    .metric = "noise_cpu_hashes_per_second",
    .most_workers = UINT32_MAX,
    .work = compute,
};
