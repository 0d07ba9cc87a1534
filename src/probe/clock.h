// SPDX-License-Identifier: BSD-3-Clause
// The cheapest clock that can be trusted: the processor's counter, or else CLOCK_MONOTONIC.
#ifndef WATTIF_PROBE_CLOCK_H
#define WATTIF_PROBE_CLOCK_H

#include <stdbool.h>
#include <time.h>

#include "record/spool.h"

extern bool clock_uses_counter;

// Call once, before any reading.
void clock_choose(void);

uint64_t clock_ns(clockid_t clock);

// Ticks and nanoseconds at one moment. Two readings give the rate.
struct spool_reading clock_reading(void);

static inline double clock_ticks_per_ns(struct spool_reading from, struct spool_reading until)
{
    return (double)(until.ticks - from.ticks) / (double)(until.steady_ns - from.steady_ns + 1);
}

static inline uint64_t clock_ticks(void)
{
#if defined(__x86_64__)
    if (clock_uses_counter) {
        return __builtin_ia32_rdtsc();
    }
#elif defined(__aarch64__)
    if (clock_uses_counter) {
        uint64_t ticks;
        __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
        return ticks;
    }
#endif
    return clock_ns(CLOCK_MONOTONIC);
}

#endif
