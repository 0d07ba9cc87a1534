// SPDX-License-Identifier: BSD-3-Clause
// All the processes and threads of a program, as /proc shows them.
#ifndef WATTIF_CORES_FAMILY_H
#define WATTIF_CORES_FAMILY_H

#include "base/array.h"
#include "base/error.h"
#include "base/map.h"
#include "cores/cpus.h"

struct relative {
    pid_t pid;
    uint64_t birth_ticks; // tells it from a later process with that id
};

typedef ARRAY(pid_t) pids;

// Zeroed, it is empty.
struct family {
    ARRAY(struct relative) processes;
    pids threads;
    struct map ran_ns; // by thread, at the last weighing
    struct map waited_ns;
    uint64_t cpu_ticks; // with those of children that have been waited for
    uint64_t weighed_cpu_ticks;
};

// Fails on a kernel that does not list children or account for waiting.
wattif_status family_check_kernel(wattif_error *err);

void family_add_children(pid_t process, pid_t thread, pids *children);
uint64_t family_birth_ticks(pid_t process); // 0 if it is gone

// Makes the family these processes and their descendants, whom it adds to `roots`.
void family_find(struct family *family, pids *roots);

// The seconds for which its threads have run or waited to run since the last call.
double family_weigh(struct family *family);

// False if a thread that still lives could not be moved.
bool family_bind(const struct family *family, const struct cpus *mask);

void family_clear(struct family *family);

#endif
