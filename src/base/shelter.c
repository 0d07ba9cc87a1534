// SPDX-License-Identifier: BSD-3-Clause
// Work in a child process.
#include "base/shelter.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WATCH_MS = 10 };

static bool run_shared(struct shelter shelter)
{
    int ends[2]; // it closes when the child ends
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return false;
    }
    if (shelter.watch) {
        shelter.watch(shelter.state);
    }
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        prctl(PR_SET_NAME, "wattif-shelter");
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        shelter.work(shelter.state);
        exit(EXIT_SUCCESS);
    }
    close(ends[1]);
    while (child > 0 && shelter.watch && poll(&(struct pollfd){.fd = ends[0]}, 1, WATCH_MS) <= 0) {
        shelter.watch(shelter.state);
    }
    close(ends[0]);
    if (child > 0) {
        TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    }
    return child > 0;
}

bool shelter_run(struct shelter shelter)
{
    void *own = shelter.state;
    shelter.state =
        mmap(NULL, shelter.bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shelter.state == MAP_FAILED) {
        return false;
    }
    memcpy(shelter.state, own, shelter.bytes);
    bool has_run = run_shared(shelter);
    memcpy(own, shelter.state, shelter.bytes);
    munmap(shelter.state, shelter.bytes);
    return has_run;
}
