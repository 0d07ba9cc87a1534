// SPDX-License-Identifier: BSD-3-Clause
// Simulated time: a 64-bit integer of picoseconds.
#ifndef WATTIF_BASE_CLOCK_H
#define WATTIF_BASE_CLOCK_H

#include <stdint.h>

typedef int64_t ps_t;

#define PS_PER_S 1e12
#define PS_NEVER INT64_MAX

// Simulations stop at 2^61 ps, or 26 days. One step is cut to 2^61 as well, so that a sum of
// three cannot overflow before it is checked.
#define PS_LIMIT (INT64_C(1) << 61)

static inline ps_t ps_round(double picoseconds)
{
    return picoseconds < (double)PS_LIMIT ? (ps_t)(picoseconds + 0.5) : PS_LIMIT;
}

static inline ps_t ps_from_seconds(double seconds)
{
    return ps_round(seconds * PS_PER_S);
}

static inline double ps_to_seconds(ps_t time)
{
    return (double)time / PS_PER_S;
}

// A sum of two times of at most PS_LIMIT that stays at PS_LIMIT once it gets there.
static inline ps_t ps_add(ps_t a, ps_t b)
{
    return a + b < PS_LIMIT ? a + b : PS_LIMIT;
}

#endif
