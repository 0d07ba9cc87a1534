// SPDX-License-Identifier: BSD-3-Clause
// How much of a piece of hardware is this job's.
#include <math.h>
#include <stdlib.h>

#include "energy/dial.h"
#include "sense/node/facts.h"

static bool is_given(const struct node *node, unsigned cpu)
{
    for (size_t i = 0; i < node->job_cpus.count; i++) {
        if (node->job_cpus.cpus[i] == cpu) {
            return true;
        }
    }
    return false;
}

static bool has_all_cpus(const struct node *node)
{
    return node->job_cpus.count >= node->cpu_count;
}

enum share share_of_cpus(const struct node *node, const struct cpu_list *cpus)
{
    if (has_all_cpus(node)) {
        // Without a cpuset, nothing says which of the CPUs are the ones that Slurm gave.
        return *facts_slurm_sharing(node->cpu_count).text ? SHARE_PART : SHARE_ALL;
    }
    size_t given = 0;
    for (size_t i = 0; i < cpus->count; i++) {
        given += is_given(node, cpus->cpus[i]);
    }
    return given == 0 ? SHARE_NONE : given < cpus->count ? SHARE_PART : SHARE_ALL;
}

enum share share_of_package(const struct node *node, double package)
{
    struct cpu_list cpus;
    node_list_cpus(node->sysfs.text, &cpus);
    size_t kept = 0;
    for (size_t i = 0; i < cpus.count && !has_all_cpus(node); i++) {
        struct label file =
            label_format("devices/system/cpu/cpu%u/topology/physical_package_id", cpus.cpus[i]);
        // A CPU whose package is unknown may be in this one.
        if (!islessgreater(sysfs_number(node->sysfs.text, file.text), package)) {
            cpus.cpus[kept++] = cpus.cpus[i];
        }
    }
    cpus.count = kept;
    enum share share = share_of_cpus(node, &cpus);
    // A step's cpuset may be less than a job that has the node to itself.
    bool has_node =
        getenv("SLURM_JOB_CPUS_PER_NODE") && !*facts_slurm_sharing(node->cpu_count).text;
    return share == SHARE_PART && has_node ? SHARE_ALL : share;
}

enum share share_of_gpu(const struct gpu *gpu)
{
    return !gpu->is_visible ? SHARE_NONE : *gpu->shared.text ? SHARE_PART : SHARE_ALL;
}
