// SPDX-License-Identifier: BSD-3-Clause
// How the stand-in for a CUDA program tells the stand-in for CUPTI what the GPU did.
#ifndef WATTIF_TESTS_GPU_STAND_IN_H
#define WATTIF_TESTS_GPU_STAND_IN_H

#include <stdint.h>

// The numbers are the vendor's.
enum { COPY = 1, DRIVER = 4, RUNTIME = 5, KERNEL = 10, PEER_COPY = 22 };

struct happening {
    uint32_t kind;
    uint32_t which; // a direction or a function
    uint64_t start_ns;
    uint64_t length_ns;
    uint64_t bytes;
    uint32_t thread;
    const char *name;
};

// The stand-in's clock when it is asked, which is after all that happens.
#define STAND_IN_NOW_NS UINT64_C(9000000000)

__attribute__((visibility("default"))) void stand_in_record(struct happening happening);
// Tells a subscriber that a call begins (site 0) or ends (1).
__attribute__((visibility("default"))) void stand_in_call(uint32_t domain, uint32_t function,
                                                          uint32_t site);

#endif
