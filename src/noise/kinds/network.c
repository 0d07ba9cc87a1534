// SPDX-License-Identifier: BSD-3-Clause
// Noise in the network: having the ranks of a second MPI job exchange messages.
#include "base/array.h"
#include "noise/kind.h"
#include "noise/talkers.h"

// What they have sent is known only after each spell.
static const double LONGEST_SPELL_S = 0.05;

static size_t default_bytes(size_t cache_bytes)
{
    (void)cache_bytes;
    return 16 * NOISE_MIB;
}

static wattif_status exchange(struct noise_tool *tool, size_t bytes, double seconds, uint64_t *done,
                              wattif_error *err)
{
    return talkers_exchange(tool->file, bytes, MIN(seconds, LONGEST_SPELL_S), done, err);
}

const struct noise_kind noise_network = {
    .name = "network",
    .letter = 'N',
    .metric = "noise_network_bytes_per_second",
    .counts_bytes = true,
    .most_workers = 1,
    .least_bytes = 1,
    .most_bytes = TALKERS_MOST_BYTES,
    .default_bytes = default_bytes,
    .work = exchange,
};
