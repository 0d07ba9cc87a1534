// SPDX-License-Identifier: BSD-3-Clause
// The kernel's perf_event interface and the instructions that go with it, and nothing more.
#include "sense/perf.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

// Programs take low descriptors for their own: `exec 3>log`. From 64 on the kernel must grow its
// table, which stalls a process with threads for milliseconds.
enum { LOWEST_FD = 24 };

int perf_open(struct perf_event_attr *attributes, pid_t pid, int leader)
{
    int fd = (int)syscall(SYS_perf_event_open, attributes, pid, -1, leader, PERF_FLAG_FD_CLOEXEC);
    if (fd < 0) {
        return -errno;
    }
    int moved = fd < LOWEST_FD ? fcntl(fd, F_DUPFD_CLOEXEC, LOWEST_FD) : -1;
    if (moved >= 0) {
        close(fd);
        fd = moved;
    }
    // Counters for hundreds of threads must not use up the program's descriptors.
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && (rlim_t)fd > limit.rlim_cur / 2) {
        close(fd);
        return -EMFILE;
    }
    return fd;
}

bool perf_enable(int fd)
{
    return ioctl(fd, PERF_EVENT_IOC_ENABLE, 0) == 0;
}

// Not read(), at which a thread may be cancelled, and which other tools wrap.
bool perf_read(int fd, uint64_t *words, size_t count)
{
    return syscall(SYS_read, fd, words, count * sizeof *words) == (long)(count * sizeof *words);
}

uint64_t perf_id(int fd)
{
    uint64_t id = 0;
    return ioctl(fd, PERF_EVENT_IOC_ID, &id) == 0 ? id : 0;
}

void perf_close(int fd)
{
    close(fd);
}

void perf_unmap(struct perf_event_mmap_page *page)
{
    munmap(page, (size_t)getpagesize());
}

#ifdef __x86_64__

struct perf_event_mmap_page *perf_map(int fd)
{
    void *page = mmap(NULL, (size_t)getpagesize(), PROT_READ, MAP_SHARED, fd, 0);
    return page == MAP_FAILED ? NULL : page;
}

uint64_t perf_rdpmc(uint32_t counter)
{
    return __builtin_ia32_rdpmc((int)counter);
}

uint64_t perf_rdtsc(void)
{
    return __builtin_ia32_rdtsc();
}

#else

struct perf_event_mmap_page *perf_map(int fd)
{
    (void)fd;
    return NULL;
}

// Without a page, nothing calls these.
uint64_t perf_rdpmc(uint32_t counter)
{
    (void)counter;
    abort();
}

uint64_t perf_rdtsc(void)
{
    abort();
}

#endif
