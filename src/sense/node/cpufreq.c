// SPDX-License-Identifier: BSD-3-Clause
// The clock of the job's CPUs.
#include "sense/node/source.h"

#include <math.h>

// A reading may interrupt its CPU, so a few that are spread over the job stand for all.
enum { MOST_WATCHED = 8 };
#define LEAST_SECONDS 0.2

struct watched {
    size_t count;
    int files[MOST_WATCHED];
};

static double read_mean_kilohertz(const struct sensor *sensor)
{
    const struct watched *watched = sensor->context;
    double sum = 0;
    double count = 0;
    for (size_t i = 0; i < watched->count; i++) {
        double kilohertz = sysfs_reread(watched->files[i]);
        if (kilohertz > 0) {
            sum += kilohertz;
            count++;
        }
    }
    return count > 0 ? sum / count : NAN;
}

static void discover(struct node *node)
{
    const struct cpu_list *job = &node->job_cpus;
    struct watched *watched = node_allocate(node, sizeof *watched);
    size_t wanted = MIN(job->count, MOST_WATCHED);
    for (size_t i = 0; watched && i < wanted; i++) {
        // The offset keeps it from picking both threads of a core, which lie half the list apart.
        size_t stride = job->count / wanted;
        unsigned cpu = job->cpus[i * job->count / wanted + i * stride / wanted];
        int file = node_open_file(node, cpufreq_folder(node, cpu).text, "scaling_cur_freq");
        if (file >= 0) {
            watched->files[watched->count++] = file;
        }
    }
    if (watched && watched->count > 0) {
        node_add_gauge(node, "cpu", "clock_hertz",
                       (struct sensor){read_mean_kilohertz, 1000, -1, watched}, LEAST_SECONDS);
    }
}

struct path cpufreq_folder(const struct node *node, unsigned cpu)
{
    return path_join(node->sysfs.text, label_format("devices/system/cpu/cpu%u/cpufreq", cpu).text);
}

const struct node_source cpufreq_source = {"cpufreq", discover};
