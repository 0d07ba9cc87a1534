// SPDX-License-Identifier: BSD-3-Clause
// Reads the kernel's estimate of available memory, and the limits that a batch system has set.
#include "bench/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/host.h"

// Gives what follows `marker` in the first line that has it; "" if none does.
static struct path find_after(const char *path, const char *marker)
{
    struct path rest = {0};
    struct path line;
    FILE *file = fopen(path, "re");
    while (file && !*rest.text && fgets(line.text, sizeof line.text, file)) {
        char *found = strstr(line.text, marker);
        if (found) {
            snprintf(rest.text, sizeof rest.text, "%s", text_trim(found + strlen(marker)));
        }
    }
    if (file) {
        fclose(file);
    }
    return rest;
}

static double number_after(const char *path, const char *marker)
{
    struct path rest = find_after(path, marker);
    char *end = NULL;
    double number = strtod(rest.text, &end);
    return end > rest.text ? number : INFINITY;
}

// A limit may be set on any group above ours.
static double group_limit_bytes(const char *marker, const char *mount, const char *limit_file)
{
    struct path root = path_join(host_sysfs(), mount);
    struct path group = find_after("/proc/self/cgroup", marker);
    double least = INFINITY;
    for (char *end = strchr(group.text, '\0'); end; end = strrchr(group.text, '/')) {
        *end = '\0';
        struct path folder = path_join(root.text, group.text);
        least = fmin(least, number_after(path_join(folder.text, limit_file).text, ""));
    }
    return least;
}

double memory_available_bytes(void)
{
    return fmin(1024 * number_after("/proc/meminfo", "MemAvailable:"),
                fmin(group_limit_bytes("0::", "fs/cgroup", "memory.max"),
                     group_limit_bytes(":memory:", "fs/cgroup/memory", "memory.limit_in_bytes")));
}
