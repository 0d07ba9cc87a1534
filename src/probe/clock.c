// SPDX-License-Identifier: BSD-3-Clause
// Decides whether the processor's counter will do, and ties it to the kernel's clock.
#include "probe/clock.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "base/host.h"

#if defined(__x86_64__)
#include <cpuid.h>
#endif

bool clock_uses_counter;

__attribute__((unused)) static bool kernel_lists(const char *list, const char *source)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/devices/system/clocksource/clocksource0/%s_clocksource",
             host_sysfs(), list);
    FILE *file = fopen(path, "re");
    if (!file) {
        return false;
    }
    bool listed = false;
    for (char word[64]; !listed && fscanf(file, "%63s", word) == 1;) {
        listed = strcmp(word, source) == 0;
    }
    fclose(file);
    return listed;
}

// The kernel withdraws a counter that changes its rate or differs between cores.
void clock_choose(void)
{
#if defined(__x86_64__)
    enum { POWER_LEAF = 0x7, INVARIANT_TSC = 1 << 8 };
    unsigned unused = 0;
    unsigned features = 0;
    __get_cpuid(0x80000000U | POWER_LEAF, &unused, &unused, &unused, &features);
    clock_uses_counter = kernel_lists(features & INVARIANT_TSC ? "available" : "current", "tsc");
#elif defined(__aarch64__)
    clock_uses_counter = kernel_lists("current", "arch_sys_counter");
#endif
}

uint64_t clock_ns(clockid_t clock)
{
    return host_clock_ns(clock);
}

struct spool_reading clock_reading(void)
{
    // The narrowest of a few tries, in case one is interrupted.
    struct spool_reading best = {0};
    uint64_t narrowest = UINT64_MAX;
    for (int attempt = 0; attempt < 5; attempt++) {
        uint64_t before = clock_ticks();
        uint64_t steady_ns = clock_ns(CLOCK_MONOTONIC);
        uint64_t width = clock_ticks() - before;
        if (width < narrowest) {
            narrowest = width;
            best = (struct spool_reading){before + width / 2, steady_ns};
        }
    }
    return best;
}
