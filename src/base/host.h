// SPDX-License-Identifier: BSD-3-Clause
// What the operating system says of this machine and the time.
#ifndef WATTIF_BASE_HOST_H
#define WATTIF_BASE_HOST_H

#include <stdint.h>
#include <time.h>

#include "base/text.h"

struct label host_name(void);

// For a clock that cannot fail, such as CLOCK_MONOTONIC or CLOCK_THREAD_CPUTIME_ID.
static inline uint64_t host_clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static inline double host_clock_seconds(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline double host_steady_seconds(void)
{
    return host_clock_seconds(CLOCK_MONOTONIC);
}

// Since 1970.
double host_date_seconds(void);

// Where sysfs is mounted: WATTIF_SYSFS, or else /sys.
const char *host_sysfs(void);

// TMPDIR, or else /tmp.
const char *host_temporary_folder(void);

#endif
