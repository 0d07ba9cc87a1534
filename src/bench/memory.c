// SPDX-License-Identifier: BSD-3-Clause
// Reads what the kernel says of memory and caches, and the limits that a batch system has set.
#include "bench/memory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

// Of a mask such as "00ff,000000ff".
static int count_cpus(const char *mask)
{
    int cpus = 0;
    for (; *mask; mask++) {
        cpus += __builtin_popcountl(strtoul((char[]){*mask, '\0'}, NULL, 16));
    }
    return cpus;
}

// The C library's figure will not do: on AMD processors it is the sum of all caches of a package.
double memory_cache_share_bytes(int ranks)
{
    double share_bytes = 0;
    for (int index = 0;; index++) {
        struct path cache = path_join(
            host_sysfs(), label_format("devices/system/cpu/cpu0/cache/index%d", index).text);
        double bytes = 1024 * number_after(path_join(cache.text, "size").text, "");
        int sharers = count_cpus(find_after(path_join(cache.text, "shared_cpu_map").text, "").text);
        if (!isfinite(bytes) || sharers == 0) {
            return share_bytes;
        }
        double caches = ceil((double)sysconf(_SC_NPROCESSORS_ONLN) / sharers);
        share_bytes = fmax(share_bytes, bytes * fmin(caches / ranks, 1));
    }
}
