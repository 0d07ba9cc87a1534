// SPDX-License-Identifier: BSD-3-Clause
// Counts and prints sets of CPUs, and binds threads to them.
#include "cores/cpus.h"

#include <sched.h>
#include <stdio.h>
#include <string.h>

#include "base/array.h"

unsigned cpus_count(const struct cpus *set)
{
    unsigned count = 0;
    for (size_t i = 0; i < COUNT_OF(set->words); i++) {
        count += (unsigned)__builtin_popcountl(set->words[i]);
    }
    return count;
}

bool cpus_equal(const struct cpus *a, const struct cpus *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

char *cpus_format(const struct cpus *set)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) {
        return NULL;
    }
    const char *separator = "";
    for (unsigned cpu = 0; cpu < SET_MOST_CPUS; cpu++) {
        if (!cpus_has(set, cpu)) {
            continue;
        }
        unsigned first = cpu;
        while (cpu + 1 < SET_MOST_CPUS && cpus_has(set, cpu + 1)) {
            cpu++;
        }
        fprintf(out, "%s%u", separator, first);
        if (cpu > first) {
            fprintf(out, "-%u", cpu);
        }
        separator = ",";
    }
    fclose(out);
    return text;
}

bool cpus_of_thread(pid_t thread, struct cpus *set)
{
    return sched_getaffinity(thread, sizeof *set, (cpu_set_t *)set) == 0;
}

bool cpus_bind_thread(pid_t thread, const struct cpus *set)
{
    return sched_setaffinity(thread, sizeof *set, (const cpu_set_t *)set) == 0;
}
