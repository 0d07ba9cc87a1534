// SPDX-License-Identifier: BSD-3-Clause
// Preloaded, it makes a tree of plain files answer writes as the kernel does, and injects faults.
// These count wattif's writes to the tree and the journal, and leave the file `fired`:
//   FAIL_AT=N, FAIL_FROM=N  that write fails, or it and all later ones
//   KILL_AT=N               wattif gets SIGKILL just after that write
// IGNORED=NAME makes writes to such files succeed without effect.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static long writes;
static int rewritten = -1; // whose length is ours to set

static bool is_under(const char *path, const char *variable)
{
    const char *folder = getenv(variable);
    return folder && strncmp(path, folder, strlen(folder)) == 0;
}

static bool fires(const char *variable, bool also_later)
{
    const char *text = getenv(variable);
    long number = text ? strtol(text, NULL, 10) : LONG_MAX;
    if (strcmp(program_invocation_short_name, "wattif") != 0 || writes < number ||
        (writes > number && !also_later)) {
        return false;
    }
    close(open("fired", O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
    return true;
}

static long number_in(const char *path)
{
    char text[32] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        (void)!read(file, text, sizeof text - 1);
        close(file);
    }
    return strtol(text, NULL, 10);
}

// Before Linux 5.4, a clock's limits could not cross.
static bool crosses(char *path, long number)
{
    char *name = strrchr(path, '/');
    char *max = strstr(name, "max_freq");
    char *min = strstr(name, "min_freq");
    if (!max && !min) {
        return false;
    }
    char *word = max ? max : min;
    word[1] = max ? 'i' : 'a';
    word[2] = max ? 'n' : 'x';
    return max ? number < number_in(path) : number > number_in(path);
}

// amdgpu takes a list of levels, and stars the one in use.
static void choose_level(int file, const char *path, char level)
{
    char text[512] = "";
    int in = open(path, O_RDONLY | O_CLOEXEC);
    if (in >= 0) {
        (void)!read(in, text, sizeof text - 1);
        close(in);
    }
    for (char *line = text, *end; (end = strchr(line, '\n')); line = end + 1) {
        end[-1] = *line == level ? '*' : ' ';
    }
    (void)!pwrite(file, text, strlen(text), 0);
}

__attribute__((visibility("default"))) int ftruncate(int fd, off_t length)
{
    bool is_ours = fd == rewritten;
    rewritten = -1;
    return is_ours ? 0 : (int)syscall(SYS_ftruncate, fd, length);
}

__attribute__((visibility("default"))) ssize_t write(int fd, const void *buf, size_t n)
{
    char link[32];
    char path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    (void)!readlink(link, path, sizeof path - 1);
    bool is_sysfs = is_under(path, "WATTIF_SYSFS");
    if (!is_sysfs && !is_under(path, "WATTIF_STATE")) {
        return syscall(SYS_write, fd, buf, n);
    }
    writes++;
    if (fires("FAIL_AT", false) || fires("FAIL_FROM", true)) {
        errno = EIO;
        return -1;
    }
    const char *ignored = getenv("IGNORED");
    ssize_t written = (ssize_t)n;
    if (ignored && strcmp(basename(path), ignored) == 0) {
        rewritten = fd;
    } else if (strcmp(basename(path), "pp_dpm_sclk") == 0) {
        choose_level(fd, path, ((const char *)buf)[n - 2]);
        rewritten = fd;
    } else if (is_sysfs && crosses(path, strtol(buf, NULL, 10))) {
        errno = EINVAL;
        return -1;
    } else {
        written = syscall(SYS_write, fd, buf, n);
    }
    if (fires("KILL_AT", false)) {
        (void)!(is_sysfs && ftruncate(fd, written));
        raise(SIGKILL);
    }
    return written;
}
