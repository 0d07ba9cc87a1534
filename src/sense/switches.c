// SPDX-License-Identifier: BSD-3-Clause
// Context switches for those who may not count in the kernel.
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "sense/counter_set.h"

static uint64_t switches_of(int who)
{
    struct rusage usage = {0};
    getrusage(who, &usage);
    return (uint64_t)usage.ru_nvcsw + (uint64_t)usage.ru_nivcsw;
}

// 0 if it has ended.
static uint64_t switches_of_thread(pid_t thread)
{
    int fd = open(label_format("/proc/self/task/%d/status", thread).text, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return 0;
    }
    // The two lines are near the end, after lists of CPUs and groups of any length.
    static const char key[] = "voluntary_ctxt_switches:";
    enum { KEPT_BYTES = 1024 };
    char text[2 * KEPT_BYTES + 1];
    size_t length = 0;
    for (ssize_t got; (got = read(fd, text + length, sizeof text - 1 - length)) > 0;) {
        length += (size_t)got;
        if (length > KEPT_BYTES) {
            memmove(text, text + length - KEPT_BYTES, KEPT_BYTES);
            length = KEPT_BYTES;
        }
    }
    close(fd);
    text[length] = '\0';
    uint64_t switches = 0;
    for (char *rest = text; (rest = strstr(rest, key));) {
        switches += strtoull(rest + strlen(key), &rest, 10);
    }
    return switches;
}

uint64_t switches_so_far(struct counters *counters)
{
    if (counters->counting.target == COUNT_CHILD) {
        return switches_of(RUSAGE_CHILDREN);
    }
    if (counters->counting.target == COUNT_PROCESS) {
        return switches_of(RUSAGE_SELF) + switches_of(RUSAGE_CHILDREN);
    }
    uint64_t switches = pthread_equal(pthread_self(), counters->thread)
                            ? switches_of(RUSAGE_THREAD)
                            : switches_of_thread(counters->thread_id);
    if (switches > counters->switches) {
        counters->switches = switches;
    }
    return counters->switches;
}
