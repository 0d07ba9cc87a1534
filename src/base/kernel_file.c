// SPDX-License-Identifier: BSD-3-Clause
// Reading the small files of /proc and /sys.
#include "base/kernel_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"

bool kernel_file_reread(int file, char *text, size_t size)
{
    ssize_t length = pread(file, text, size - 1, 0);
    text[length > 0 ? length : 0] = '\0';
    if (length == 0) {
        errno = ENODATA;
    }
    return length > 0;
}

bool kernel_file_read(const char *path, char *text, size_t size)
{
    *text = '\0';
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) {
        return false;
    }
    bool is_read = kernel_file_reread(file, text, size);
    int cause = errno;
    close(file);
    errno = cause;
    return is_read;
}

bool process_stat_read(pid_t process, struct process_stat *stat)
{
    // As proc(5) numbers them.
    enum { STATE = 3, PARENT = 4, FIRST_TIME = 14, LAST_TIME = 17, THREADS = 20, STARTED = 22 };
    *stat = (struct process_stat){0};
    struct label path = process == PROCESS_SELF ? label_format("/proc/self/stat")
                                                : label_format("/proc/%d/stat", process);
    char text[1024];
    if (!kernel_file_read(path.text, text, sizeof text)) {
        return false;
    }
    // The name before the bracket may hold anything.
    const char *at = strrchr(text, ')');
    for (int field = STATE; at && field <= STARTED && (at = strchr(at + 1, ' ')); field++) {
        if (field == STATE) {
            stat->state = at[1];
        } else if (field == PARENT) {
            stat->parent = (pid_t)strtol(at, NULL, 10);
        } else if (field >= FIRST_TIME && field <= LAST_TIME) {
            stat->cpu_ticks += strtoull(at, NULL, 10);
        } else if (field == THREADS) {
            stat->threads = strtol(at, NULL, 10);
        } else if (field == STARTED) {
            stat->started_ticks = strtoull(at, NULL, 10);
        }
    }
    return true;
}
