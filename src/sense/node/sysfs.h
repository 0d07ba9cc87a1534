// SPDX-License-Identifier: BSD-3-Clause
// Reading the kernel's small files, any of which may be missing, empty or fail on a read.
#ifndef WATTIF_SENSE_NODE_SYSFS_H
#define WATTIF_SENSE_NODE_SYSFS_H

#include <dirent.h>
#include <stdint.h>

#include "base/files.h"
#include "base/text.h"

bool sysfs_has(const char *folder, const char *name);

// The first line without the space around it; empty if there is none.
struct label sysfs_text(const char *folder, const char *name);

// The number that a file starts with, or NAN with the cause in errno.
double sysfs_number(const char *folder, const char *name);
double sysfs_reread(int file);

struct listing {
    struct dirent **entries;
    size_t count;
};

// The names that match a shell pattern, with hwmon2 before hwmon10. The caller clears it.
struct listing sysfs_list(const char *folder, const char *pattern);
void listing_clear(struct listing *listing);

enum { CPUS_MOST = 8192 };

struct cpu_list {
    size_t count;
    uint16_t cpus[CPUS_MOST];
};

// Reads a list such as "0-3,8". It is empty if the file cannot be read.
void sysfs_cpus(const char *folder, const char *name, struct cpu_list *list);

#endif
