// SPDX-License-Identifier: BSD-3-Clause
// Sleeping on a word until another thread changes it.
#ifndef WATTIF_SHARE_FUTEX_H
#define WATTIF_SHARE_FUTEX_H

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <math.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/host.h"

// Returns when the word differs from `value`, or after so long.
static inline void futex_sleep(_Atomic uint32_t *word, uint32_t value, double seconds)
{
    int saved = errno;
    double end = host_steady_seconds() + seconds;
    while (seconds > 0 && *word == value) {
        double step = fmin(seconds, 3600);
        struct timespec pause = {(time_t)step, (long)((step - floor(step)) * 1e9)};
        syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, &pause, NULL, 0);
        seconds = end - host_steady_seconds();
    }
    errno = saved;
}

static inline void futex_wake(_Atomic uint32_t *word)
{
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

#endif
