// SPDX-License-Identifier: BSD-3-Clause
// Sets of CPUs, as plain values that can lie in a file.
#ifndef WATTIF_CORES_CPUS_H
#define WATTIF_CORES_CPUS_H

#include <stdbool.h>
#include <sys/types.h>

enum { SET_MOST_CPUS = 4096, SET_WORD_BITS = 8 * sizeof(unsigned long) };

// Laid out as the kernel's masks are. Zeroed, it is empty.
struct cpus {
    unsigned long words[SET_MOST_CPUS / SET_WORD_BITS];
};

static inline bool cpus_has(const struct cpus *set, unsigned cpu)
{
    return set->words[cpu / SET_WORD_BITS] >> cpu % SET_WORD_BITS & 1;
}

static inline void cpus_add(struct cpus *set, unsigned cpu)
{
    set->words[cpu / SET_WORD_BITS] |= 1UL << cpu % SET_WORD_BITS;
}

unsigned cpus_count(const struct cpus *set);
bool cpus_equal(const struct cpus *a, const struct cpus *b);

// "0-3,8", which the caller frees; NULL when memory runs out.
char *cpus_format(const struct cpus *set);

// Thread 0 is the caller. False, with errno, if the kernel refuses.
bool cpus_of_thread(pid_t thread, struct cpus *set);
bool cpus_bind_thread(pid_t thread, const struct cpus *set);

#endif
