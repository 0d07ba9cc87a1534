// SPDX-License-Identifier: BSD-3-Clause
// Walks a tree of processes, reads the scheduler's accounts of it, and moves it.
#include "cores/family.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/kernel_file.h"
#include "base/text.h"

wattif_status family_check_kernel(wattif_error *err)
{
    static const char *const needs[][2] = {{"/proc/thread-self/children", "CONFIG_PROC_CHILDREN"},
                                           {"/proc/thread-self/schedstat", "CONFIG_SCHED_INFO"}};
    for (size_t i = 0; i < COUNT_OF(needs); i++) {
        if (access(needs[i][0], R_OK) != 0) {
            return error_set(err, WATTIF_EUNAVAILABLE,
                             "cannot follow a program without %s; that takes a kernel with %s",
                             needs[i][0], needs[i][1]);
        }
    }
    return WATTIF_OK;
}

// Gives its birth, or 0.
static uint64_t read_stat(pid_t process, uint64_t *cpu_ticks)
{
    struct process_stat stat;
    process_stat_read(process, &stat);
    *cpu_ticks += stat.cpu_ticks;
    return stat.started_ticks;
}

uint64_t family_birth_ticks(pid_t process)
{
    return read_stat(process, &(uint64_t){0});
}

void family_add_children(pid_t process, pid_t thread, pids *children)
{
    FILE *list = fopen(label_format("/proc/%d/task/%d/children", process, thread).text, "re");
    if (!list) {
        return;
    }
    for (char word[16]; fscanf(list, "%15s", word) == 1;) {
        (void)ARRAY_PUSH(*children, (pid_t)strtol(word, NULL, 10));
    }
    fclose(list);
}

static void add_threads(struct family *family, pid_t process, pids *children)
{
    DIR *folder = opendir(label_format("/proc/%d/task", process).text);
    if (!folder) {
        return;
    }
    for (const struct dirent *entry; (entry = readdir(folder));) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        if (thread > 0 && ARRAY_PUSH(family->threads, thread)) {
            family_add_children(process, thread, children);
        }
    }
    closedir(folder);
}

void family_find(struct family *family, pids *roots)
{
    struct map seen = {0};
    family->processes.count = family->threads.count = 0;
    family->cpu_ticks = 0;
    for (size_t i = 0; i < roots->count; i++) {
        pid_t pid = roots->items[i];
        if (map_find(&seen, (uint64_t)pid) || !map_put(&seen, (uint64_t)pid, 0)) {
            continue;
        }
        struct relative relative = {pid, read_stat(pid, &family->cpu_ticks)};
        if (relative.birth_ticks && ARRAY_PUSH(family->processes, relative)) {
            add_threads(family, pid, roots);
        }
    }
    map_clear(&seen);
}

static double seconds_gained(const struct map *before, struct map *now, pid_t thread, uint64_t ns)
{
    const uint64_t *last = map_find(before, (uint64_t)thread);
    map_put(now, (uint64_t)thread, ns);
    return (double)(last && *last <= ns ? ns - *last : ns) * 1e-9;
}

double family_weigh(struct family *family)
{
    struct map ran = {0};
    struct map waited = {0};
    double ran_seconds = 0;
    double waited_seconds = 0;
    for (size_t i = 0; i < family->threads.count; i++) {
        pid_t thread = family->threads.items[i];
        char text[80];
        if (kernel_file_read(label_format("/proc/%d/schedstat", thread).text, text, sizeof text)) {
            char *rest = NULL;
            ran_seconds += seconds_gained(&family->ran_ns, &ran, thread, strtoull(text, &rest, 10));
            waited_seconds +=
                seconds_gained(&family->waited_ns, &waited, thread, strtoull(rest, NULL, 10));
        }
    }
    map_clear(&family->ran_ns);
    map_clear(&family->waited_ns);
    family->ran_ns = ran;
    family->waited_ns = waited;

    // Those who came and went between two calls show only here, give or take a tick.
    double ticks = (double)family->cpu_ticks - (double)family->weighed_cpu_ticks - 1;
    family->weighed_cpu_ticks = family->cpu_ticks;
    return MAX(ran_seconds, ticks / (double)sysconf(_SC_CLK_TCK)) + waited_seconds;
}

bool family_bind(const struct family *family, const struct cpus *mask)
{
    bool is_bound = true;
    for (size_t i = 0; i < family->threads.count; i++) {
        pid_t thread = family->threads.items[i];
        struct cpus present;
        if (cpus_of_thread(thread, &present) && !cpus_equal(&present, mask)) {
            is_bound &= cpus_bind_thread(thread, mask) || errno == ESRCH;
        }
    }
    return is_bound;
}

void family_clear(struct family *family)
{
    free(family->processes.items);
    free(family->threads.items);
    map_clear(&family->ran_ns);
    map_clear(&family->waited_ns);
    *family = (struct family){0};
}
