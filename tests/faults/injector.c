// SPDX-License-Identifier: BSD-3-Clause
// Preloaded, it makes one step of wattif's own processes go wrong. They count their steps together
// in the file FAULT_COUNTER, each call stack once, and the one numbered FAULT_AT suffers FAULT:
//   allocation, memory    that allocation fails; or it and the process's later ones
//   write, disk           that write, flush, sync, mkdir or rename fails; or it and all later ones
//   a signal's number     it arrives just before that write or other change to a file
// A crash leaves its stack in the file `crash`.
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))
#define NEXT(name) \
    static __typeof__(name) *next; \
    if (!next) { \
        *(void **)&next = dlsym(RTLD_NEXT, #name); \
    }

enum { STACK_HASHES = 65521, STACK_DEPTH = 8, PAGE_BYTES = 4096 };

static struct {
    atomic_long count;
    atomic_bool is_seen[STACK_HASHES];
} * steps; // NULL in other programs
static long fault_at;
static bool hits_memory;
static bool lasts;
static int signal_number;
static pid_t starved;

static void tell_crash(int number)
{
    void *stack[32];
    char name[16] = "";
    steps = NULL;
    prctl(PR_GET_NAME, name);
    if (strcmp(name, "wattif-shelter") != 0) { // else its parent is ready for that
        backtrace_symbols_fd(stack, backtrace(stack, 32),
                             open("crash", O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    }
    raise(number);
}

__attribute__((constructor)) static void arm(void)
{
    const char *fault = getenv("FAULT");
    const char *at = getenv("FAULT_AT");
    const char *counter = getenv("FAULT_COUNTER");
    if (!fault || !at || !counter || strncmp(program_invocation_short_name, "wattif", 6) != 0) {
        return;
    }
    fault_at = strtol(at, NULL, 10);
    hits_memory = strcmp(fault, "allocation") == 0 || strcmp(fault, "memory") == 0;
    lasts = strcmp(fault, "disk") == 0 || strcmp(fault, "memory") == 0;
    signal_number = (int)strtol(fault, NULL, 10);
    backtrace(&(void *){NULL}, 1); // its first call allocates
    struct sigaction action = {.sa_handler = tell_crash, .sa_flags = (int)SA_RESETHAND};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGABRT, &action, NULL);
    int file = open(counter, O_RDWR | O_CLOEXEC);
    void *shared = mmap(NULL, sizeof *steps, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    steps = shared == MAP_FAILED ? NULL : shared;
    close(file);
}

// An address's place in its page is the same in every process.
static bool reaches_fault(void)
{
    void *stack[STACK_DEPTH];
    size_t hash = 0;
    if (steps->count >= fault_at && fault_at > 0) {
        return false;
    }
    for (int i = backtrace(stack, STACK_DEPTH); i-- > 0;) {
        hash = (hash * PAGE_BYTES + (uintptr_t)stack[i] % PAGE_BYTES) % STACK_HASHES;
    }
    return !atomic_exchange(&steps->is_seen[hash], true) && ++steps->count == fault_at;
}

static bool allocation_fails(void)
{
    if (!steps || !hits_memory) {
        return false;
    }
    if (!reaches_fault() && !(starved && starved == getpid())) {
        return false;
    }
    starved = lasts ? getpid() : 0;
    errno = ENOMEM;
    return true;
}

static bool change_fails(void)
{
    if (!steps || hits_memory) {
        return false;
    }
    if (!reaches_fault() && !(lasts && fault_at > 0 && steps->count >= fault_at)) {
        return false;
    }
    if (signal_number) {
        kill(getpid(), signal_number);
        return false;
    }
    errno = lasts ? ENOSPC : EIO;
    return true;
}

// The made-up sysfs is on no disk, and the messages are what the test reads.
static bool write_fails(int file)
{
    char link[32];
    char path[512] = "";
    if (!steps || hits_memory) {
        return false;
    }
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    (void)!readlink(link, path, sizeof path - 1);
    return (signal_number || (*path == '/' && !strstr(path, "/sys/"))) && change_fails();
}

EXPORT void *malloc(size_t size)
{
    NEXT(malloc)
    return allocation_fails() ? NULL : next(size);
}

EXPORT void *calloc(size_t nmemb, size_t size)
{
    static bool is_finding; // an older dlsym calls calloc, and can do without
    static __typeof__(calloc) *next;
    if (!next && !is_finding) {
        is_finding = true;
        *(void **)&next = dlsym(RTLD_NEXT, "calloc");
    }
    return !next || allocation_fails() ? NULL : next(nmemb, size);
}

EXPORT void *realloc(void *ptr, size_t size)
{
    NEXT(realloc)
    return allocation_fails() ? NULL : next(ptr, size);
}

EXPORT ssize_t write(int fd, const void *buf, size_t n)
{
    NEXT(write)
    return write_fails(fd) ? -1 : next(fd, buf, n);
}

EXPORT ssize_t pwrite64(int fd, const void *buf, size_t n, off64_t offset)
{
    NEXT(pwrite64)
    return write_fails(fd) ? -1 : next(fd, buf, n, offset);
}

EXPORT int fsync(int fd)
{
    return write_fails(fd) ? -1 : 0; // no power fails here, so the wait is spared
}

EXPORT int fdatasync(int fildes)
{
    return fsync(fildes);
}

EXPORT int rename(const char *old, const char *new)
{
    NEXT(rename)
    return change_fails() ? -1 : next(old, new);
}

EXPORT int mkdir(const char *path, mode_t mode)
{
    NEXT(mkdir)
    return access(path, F_OK) != 0 && change_fails() ? -1 : next(path, mode);
}

// The C library's own writes cannot be intercepted, so the stream is turned to a full device.
static int flush_by(int (*flush)(FILE *), FILE *stream)
{
    int file = stream ? fileno(stream) : -1;
    if (file >= 0 && __fpending(stream) > 0 && write_fails(file)) {
        int full = open("/dev/full", O_WRONLY | O_CLOEXEC);
        dup2(full, file);
        close(full);
    }
    return flush(stream);
}

EXPORT int fflush(FILE *stream)
{
    NEXT(fflush)
    return flush_by(next, stream);
}

EXPORT int fclose(FILE *stream)
{
    NEXT(fclose)
    return flush_by(next, stream);
}
