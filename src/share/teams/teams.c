// SPDX-License-Identifier: BSD-3-Clause
// Counts a thread's CPUs, and finds the OpenMP runtime.
#include "teams.h"

#include <dlfcn.h>
#include <sched.h>
#include <string.h>
#include <time.h>

enum { MASKS = 4 }; // of 1,024 CPUs each

atomic_bool teams_use_ompt;

int teams_fit(int asked)
{
    // The kernel is asked once in a tick of its coarse clock.
    static _Thread_local struct timespec counted;
    static _Thread_local int cpus;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    if (now.tv_nsec != counted.tv_nsec || now.tv_sec != counted.tv_sec) {
        cpu_set_t mask[MASKS];
        cpus = sched_getaffinity(0, sizeof mask, mask) == 0 ? CPU_COUNT_S(sizeof mask, mask) : 0;
        counted = now;
    }
    return cpus > 0 && cpus < asked ? cpus : asked;
}

any_function *teams_find(const char *name, const void *caller)
{
    void *address = dlsym(RTLD_NEXT, name);
    Dl_info about;
    if (!address && dladdr(caller, &about)) {
        // A module that was loaded privately, as by Python, has a runtime that only it sees.
        // The handle is kept, so that what we have found stays loaded.
        void *module = dlopen(about.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
        address = module ? dlsym(module, name) : NULL;
    }
    any_function *function;
    memcpy((void *)&function, (const void *)&address, sizeof function);
    return function;
}
