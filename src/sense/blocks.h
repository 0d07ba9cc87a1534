// SPDX-License-Identifier: BSD-3-Clause
// The basic blocks that code built with -fsanitize-coverage=trace-pc has entered.
#ifndef WATTIF_SENSE_BLOCKS_H
#define WATTIF_SENSE_BLOCKS_H

// Such code calls a hook in each block. libwattif and the preloaded library both define it, and the
// dynamic linker gives the program, and libwattif itself, whichever came first.

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include <wattif/status.h>

enum { BLOCKS_MOST_THREADS = 1 << 18 };

// One thread's, on a cache line of its own.
struct block_count {
    _Alignas(64) _Atomic uint64_t blocks;
};

// Forked children share it and no count is ever reused, so it does not matter how they, or threads,
// end. The libraries may come from different releases: another layout needs another number below.
struct block_table {
    _Atomic uint64_t claims; // may exceed the counts that there are
    _Atomic uint64_t taken;  // see blocks_take
    atomic_bool is_instrumented;
    struct block_count counts[BLOCKS_MOST_THREADS];
};

// NULL without memory.
WATTIF_API struct block_table *wattif_block_table_1(void);
// The calling thread's. Without room it is a spare one, and blocks_why_unavailable says so.
WATTIF_API struct block_count *wattif_block_count_1(void);

// `notify` is called at the process's first block, or now if that has passed.
void blocks_on_first(void (*notify)(void));

// A constant, or NULL if the counts are good.
const char *blocks_why_unavailable(void);
extern const char why_no_blocks[];

uint64_t blocks_threads(void);
// The sum over the threads that came after the first `threads`.
uint64_t blocks_after(uint64_t threads);
// Those that no process of the family has taken before.
uint64_t blocks_take(void);
bool blocks_were_taken(void);

#endif
