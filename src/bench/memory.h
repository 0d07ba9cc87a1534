// SPDX-License-Identifier: BSD-3-Clause
// How much memory and cache a benchmark has.
#ifndef WATTIF_BENCH_MEMORY_H
#define WATTIF_BENCH_MEMORY_H

// What the host has available, or the limit of this process's control group if that is less.
// INFINITY if neither is known.
double memory_available_bytes(void);

// The last-level cache that each of so many ranks on this host can fill; 0 if that is unknown.
double memory_cache_share_bytes(int ranks);

#endif
