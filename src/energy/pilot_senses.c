// SPDX-License-Identifier: BSD-3-Clause
// Reads the job's use of CPUs and GPUs, its waits and the meters, cheaply enough for a live policy.
#include "energy/pilot_senses.h"

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/host.h"
#include "base/kernel_file.h"
#include "energy/pilot_waits.h"
#include "energy/policies/policies.h"
#include "sense/node/tally.h"

// A GPU's sensors are dear to read, and change no faster.
#define SLOW_SENSOR_SECONDS 0.09

static const struct cgroup_version {
    const char *mark; // before the group's path in /proc/self/cgroup
    const char *mount;
    const char *file;
    const char *key;
    double unit_seconds;
} cgroup_versions[] = {
    {"0::/", "fs/cgroup", "cpu.stat", "usage_usec ", 1e-6},
    {"cpuacct:/", "fs/cgroup/cpuacct", "cpuacct.usage", "", 1e-9},
};

struct followed_meter {
    struct tally tally;
    double watts;
};

struct senses {
    const struct node *node;
    double start_seconds;
    double last_seconds;
    double slow_seconds; // when the slow sensors were last read

    const struct cgroup_version *version;
    int cgroup; // the file of its CPU time, or -1
    double cpu_seconds;
    double gpu_share;
    struct followed_meter *meters;
    bool *is_in_total;
    struct board *board;
    struct board_reader reader;
};

// The control group counts every process of the job, however short its life, in one reading. What
// else it holds can only make the CPUs seem busier. Slurm's steps are groups within the job's.
static int open_cgroup(const char *sysfs, const struct cgroup_version *version)
{
    char line[PATH_MAX] = "";
    char *group = NULL;
    FILE *file = fopen("/proc/self/cgroup", "re");
    while (file && !group && fgets(line, sizeof line, file)) {
        group = strstr(line, version->mark);
    }
    if (file) {
        fclose(file);
    }
    group = group ? text_trim(group + strlen(version->mark)) : NULL;
    char *step = group ? strstr(group, "/step_") : NULL;
    if (step) {
        *step = '\0';
    }
    struct path folder = path_join(path_join(sysfs, version->mount).text, group ? group : "");
    return open(path_join(folder.text, version->file).text, O_RDONLY | O_CLOEXEC);
}

// Without our own. All of the node's will do, but come in hundredths of a second.
static double read_cpu_seconds(const struct senses *senses)
{
    char text[64];
    double seconds = NAN;
    if (senses->cgroup < 0) {
        seconds = sensor_read(&senses->node->busy_seconds);
    } else if (kernel_file_reread(senses->cgroup, text, sizeof text) &&
               text_starts_with(text, senses->version->key)) {
        seconds = (double)strtoull(text + strlen(senses->version->key), NULL, 10) *
                  senses->version->unit_seconds;
    }
    return seconds - host_clock_seconds(CLOCK_THREAD_CPUTIME_ID);
}

// One knob sets all the job's GPUs, so the busiest counts, and one that cannot be read spoils it.
static double read_gpu_share(const struct node *node)
{
    size_t unread = 0;
    for (size_t i = 0; i < node->gpus.count; i++) {
        unread += node->gpus.items[i].is_visible;
    }
    double most = 0;
    for (size_t i = 0; i < node->gauges.count; i++) {
        const struct gauge *gauge = &node->gauges.items[i];
        if (text_starts_with(gauge->device.text, "gpu-") &&
            strcmp(gauge->name, "utilisation_percent") == 0) {
            double percent = sensor_read(&gauge->sensor);
            unread -= !isnan(percent);
            most = fmax(most, percent / 100);
        }
    }
    return unread > 0 ? NAN : most;
}

static void read_meters(struct senses *senses, double now_seconds, bool reads_slow,
                        wattif_snapshot *snapshot)
{
    // A sum is NAN if it has no meter, or one that failed.
    double *sums[] = {&snapshot->watts, &snapshot->cpu_watts, &snapshot->gpu_watts};
    double watts[COUNT_OF(sums)] = {0};
    for (size_t i = 0; i < senses->node->meters.count; i++) {
        const struct meter *meter = &senses->node->meters.items[i];
        struct followed_meter *followed = &senses->meters[i];
        const bool adds[] = {senses->is_in_total[i], meter->reach == REACH_PACKAGE,
                             meter->reach == REACH_GPU};
        if (!followed->tally.meter || !(adds[0] || adds[1] || adds[2])) {
            continue;
        }
        if (reads_slow || meter->reach == REACH_PACKAGE || meter->reach == REACH_MEMORY) {
            tally_read(&followed->tally, now_seconds, false);
            followed->watts = tally_take_watts(&followed->tally);
        }
        for (size_t s = 0; s < COUNT_OF(sums); s++) {
            watts[s] += adds[s] ? followed->watts : 0;
        }
    }
    for (size_t s = 0; s < COUNT_OF(sums); s++) {
        *sums[s] = watts[s] > 0 ? watts[s] : NAN;
    }
}

struct senses *senses_open(const struct node *node, const char *spool, double now_seconds)
{
    struct senses *senses = calloc(1, sizeof *senses);
    if (!senses) {
        return NULL;
    }
    senses->node = node;
    senses->start_seconds = senses->last_seconds = now_seconds;
    senses->slow_seconds = -INFINITY;
    senses->cgroup = -1;
    for (size_t i = 0; senses->cgroup < 0 && i < COUNT_OF(cgroup_versions); i++) {
        senses->version = &cgroup_versions[i];
        senses->cgroup = open_cgroup(node->sysfs.text, senses->version);
    }
    senses->cpu_seconds = read_cpu_seconds(senses);
    senses->board = *spool ? board_open(spool) : NULL;
    senses->meters = calloc(node->meters.count + 1, sizeof *senses->meters);
    senses->is_in_total = calloc(node->meters.count + 1, sizeof *senses->is_in_total);
    if (!senses->meters || !senses->is_in_total) {
        senses_close(senses);
        return NULL;
    }
    for (size_t i = 0; i < node->meters.count; i++) {
        const struct meter *meter = &node->meters.items[i];
        senses->is_in_total[i] = !*meter->fault.text && !*meter->twin.text;
        if (senses->is_in_total[i]) {
            senses->meters[i] = (struct followed_meter){tally_start(meter, now_seconds), NAN};
        }
    }
    node_choose_total(node, senses->is_in_total);
    return senses;
}

void senses_close(struct senses *senses)
{
    if (!senses) {
        return;
    }
    if (senses->cgroup >= 0) {
        close(senses->cgroup);
    }
    board_close(senses->board);
    free(senses->meters);
    free(senses->is_in_total);
    free(senses);
}

wattif_snapshot senses_read(struct senses *senses, double now_seconds)
{
    double seconds = now_seconds - senses->last_seconds;
    double cpu_seconds = read_cpu_seconds(senses);
    double cores = (cpu_seconds - senses->cpu_seconds) / seconds;
    struct board_news news = {0};
    if (senses->board) {
        news = board_read(senses->board, &senses->reader, seconds);
    }
    bool reads_slow = now_seconds - senses->slow_seconds >= SLOW_SENSOR_SECONDS;
    if (reads_slow) {
        senses->gpu_share = read_gpu_share(senses->node);
        senses->slow_seconds = now_seconds;
    }
    double per_s = news.has_threads ? 1 / seconds : NAN;
    wattif_snapshot snapshot = {
        .size = sizeof snapshot,
        .elapsed_seconds = now_seconds - senses->start_seconds,
        .interval_seconds = seconds,
        .cpu_cores = cores < 0 ? 0 : cores,
        .spinning_cores = news.spun_seconds * per_s,
        .waiting_threads = news.waited_seconds * per_s,
        .gpu_share = senses->gpu_share,
        .progress_per_s = news.finished * per_s,
    };
    read_meters(senses, now_seconds, reads_slow, &snapshot);
    snapshot.state = policy_classify(&snapshot);
    senses->last_seconds = now_seconds;
    senses->cpu_seconds = cpu_seconds;
    return snapshot;
}
