// SPDX-License-Identifier: BSD-3-Clause
// Reading the small files of /proc and /sys in one call, without allocating.
#ifndef WATTIF_BASE_KERNEL_FILE_H
#define WATTIF_BASE_KERNEL_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

// These give the start of the file as a string. False, with errno and "", if there is no text.
bool kernel_file_read(const char *path, char *text, size_t size);
bool kernel_file_reread(int file, char *text, size_t size);

// From /proc/PID/stat.
struct process_stat {
    char state; // 'Z' for a zombie
    pid_t parent;
    long threads;
    uint64_t cpu_ticks; // with the children that it has waited for
    uint64_t started_ticks;
};

enum { PROCESS_SELF = -1 };

// False, with errno and a zeroed `stat`, if it cannot be read.
bool process_stat_read(pid_t process, struct process_stat *stat);

#endif
