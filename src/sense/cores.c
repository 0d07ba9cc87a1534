// SPDX-License-Identifier: BSD-3-Clause
// The kinds of core in a hybrid CPU, each of which has a PMU of its own.
#include "sense/cores.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"

// The number that a PMU's file starts with, or -1.
static long first_number(DIR *devices, const char *pmu, const char *file)
{
    int fd = openat(dirfd(devices), label_format("%s/%s", pmu, file).text, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return -1;
    }
    char text[24] = "";
    char *end = text;
    long number = read(fd, text, sizeof text - 1) > 0 ? strtol(text, &end, 10) : -1;
    close(fd);
    return end == text ? -1 : number;
}

struct core_kinds core_kinds_find(const char *sysfs)
{
    struct core_kinds kinds = {0};
    DIR *devices = opendir(path_join(sysfs, "bus/event_source/devices").text);
    if (!devices) {
        return kinds;
    }
    // Where all cores are alike their PMU is mostly "cpu", which spares us hundreds of others.
    bool is_uniform = faccessat(dirfd(devices), "cpu", F_OK, 0) == 0;
    const struct dirent *entry;
    while (!is_uniform && kinds.count < CORE_KINDS_MOST && (entry = readdir(devices))) {
        // Only the PMU of a kind of core lists `cpus`.
        bool has_cores = first_number(devices, entry->d_name, "cpus") >= 0;
        long type = has_cores ? first_number(devices, entry->d_name, "type") : -1;
        if (type >= PERF_TYPE_RAW) {
            kinds.pmus[kinds.count++] = (uint32_t)type;
        }
    }
    closedir(devices);
    return kinds.count > 1 ? kinds : (struct core_kinds){0};
}

struct code code_on_pmu(struct code code, uint32_t pmu)
{
    if (code.type == PERF_TYPE_RAW) {
        code.type = pmu;
    } else {
        code.config |= (uint64_t)pmu << 32;
    }
    return code;
}
