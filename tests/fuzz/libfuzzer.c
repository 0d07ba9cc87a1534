// SPDX-License-Identifier: BSD-3-Clause
// libFuzzer's entry points, for the harness that FUZZ_HARNESS names.
#include <string.h>

#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *name = getenv("FUZZ_HARNESS");
    const struct harness *harness = harnesses;
    while (harness->name && !(name && strcmp(harness->name, name) == 0)) {
        harness++;
    }
    require(harness->name, "FUZZ_HARNESS must name a harness");
    wattif_error err;
    harness_run(harness, (struct input){data, size}, &err);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
    struct random random = random_stream(seed, 0);
    return random_below(&random, 2) ? mutate(data, size, most, &random)
                                    : LLVMFuzzerMutate(data, size, most);
}
