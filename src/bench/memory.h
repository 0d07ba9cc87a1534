// SPDX-License-Identifier: BSD-3-Clause
// How much memory a benchmark may take.
#ifndef WATTIF_BENCH_MEMORY_H
#define WATTIF_BENCH_MEMORY_H

// What the host has available, or the limit of this process's control group if that is less.
// INFINITY if neither is known.
double memory_available_bytes(void);

#endif
