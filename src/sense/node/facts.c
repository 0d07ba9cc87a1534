// SPDX-License-Identifier: BSD-3-Clause
// Describes a node's hardware and system, and tells whether the job has all of it.
#include "sense/node/facts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/shelter.h"
#include "sense/node/hardware.h"
#include "sense/node/source.h"

enum { EXPLORATION_TRIES = 2 };

struct sheet {
    struct run *run;
    const char *host;
};

static void put_text(const struct sheet *sheet, const char *key, const char *text)
{
    if (text && *text) {
        run_set_fact(sheet->run, sheet->host, key, text);
    }
}

static void put_number(const struct sheet *sheet, const char *key, double number)
{
    if (number > 0) {
        put_text(sheet, key, label_format("%.0f", number).text);
    }
}

static const struct {
    const char *key;
    hwloc_obj_type_t type;
} counts[] = {{"packages", HWLOC_OBJ_PACKAGE},
              {"cores", HWLOC_OBJ_CORE},
              {"threads", HWLOC_OBJ_PU},
              {"numa_nodes", HWLOC_OBJ_NUMANODE}},
  caches[] = {{"l1_cache_bytes", HWLOC_OBJ_L1CACHE},
              {"l2_cache_bytes", HWLOC_OBJ_L2CACHE},
              {"l3_cache_bytes", HWLOC_OBJ_L3CACHE}};

struct hardware {
    struct label cpu_model;
    double counts[COUNT_OF(counts)];
    double cache_bytes[COUNT_OF(caches)];
    double memory_bytes;
    bool is_found;
};

static struct hardware read_topology(hwloc_topology_t topology)
{
    hwloc_obj_t machine = hwloc_get_root_obj(topology);
    hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
    const char *model = hwloc_obj_get_info_by_name(package ? package : machine, "CPUModel");
    struct hardware found = {.cpu_model = label_format("%s", model ? model : ""),
                             .memory_bytes = (double)machine->total_memory,
                             .is_found = true};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        found.counts[i] = hwloc_get_nbobjs_by_type(topology, counts[i].type);
    }
    for (size_t i = 0; i < COUNT_OF(caches); i++) {
        hwloc_obj_t cache = hwloc_get_obj_by_type(topology, caches[i].type, 0);
        found.cache_bytes[i] = cache ? (double)cache->attr->cache.size : 0;
    }
    return found;
}

static void explore(void *hardware)
{
    hwloc_topology_t topology = hardware_load();
    if (topology) {
        *(struct hardware *)hardware = read_topology(topology);
    }
    _exit(EXIT_SUCCESS); // a GPU's library must not be shut down from here
}

// A large node takes long to explore, so repetitions share what the first has found.
static void describe_hardware(const struct sheet *sheet)
{
    static struct hardware known;
    for (int i = 0; i < EXPLORATION_TRIES && !known.is_found; i++) {
        shelter_run((struct shelter){&known, sizeof known, explore, NULL});
    }
    put_text(sheet, "cpu_model", known.cpu_model.text);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        put_number(sheet, counts[i].key, known.counts[i]);
    }
    for (size_t i = 0; i < COUNT_OF(caches); i++) {
        put_number(sheet, caches[i].key, known.cache_bytes[i]);
    }
    put_number(sheet, "memory_bytes", known.memory_bytes);
}

static void describe_gpus(const struct sheet *sheet, const struct node *node)
{
    size_t visible = 0;
    for (size_t i = 0; i < node->gpus.count; i++) {
        const struct gpu *gpu = &node->gpus.items[i];
        if (gpu->is_visible) {
            visible++;
            put_text(sheet, gpu->name.text, gpu->model.text);
            put_text(sheet, label_format("%s_id", gpu->name.text).text, gpu->id.text);
            put_number(sheet, label_format("%s_memory_bytes", gpu->name.text).text,
                       gpu->memory_bytes);
            put_text(sheet, "gpu_driver", gpu->driver.text);
        }
    }
    put_number(sheet, "gpus", (double)visible);
}

struct label facts_slurm_sharing(size_t cpu_count)
{
    // "64(x2),32" if the job's nodes differ. Which of them is this one, only a step is told.
    const char *granted = getenv("SLURM_JOB_CPUS_PER_NODE");
    if (!granted || (strchr(granted, ',') && getenv("SLURM_CPUS_ON_NODE"))) {
        granted = getenv("SLURM_CPUS_ON_NODE");
    }
    unsigned long cpus = granted ? strtoul(granted, NULL, 10) : 0;
    if (cpus == 0 || cpus >= cpu_count) {
        return (struct label){0};
    }
    return label_format("Slurm gave the job %lu of the node's %zu CPUs", cpus, cpu_count);
}

static struct label why_shared(const struct node *node, bool has_cpus)
{
    struct label why = has_cpus ? facts_slurm_sharing(node->cpu_count) : (struct label){0};
    // Under Slurm the cpuset is a step's, and may be less than the job's.
    if (has_cpus && !*why.text && !getenv("SLURM_JOB_CPUS_PER_NODE") &&
        node->job_cpus.count < node->cpu_count) {
        why = label_format("the job may use %zu of the node's %zu CPUs", node->job_cpus.count,
                           node->cpu_count);
    }
    for (size_t i = 0; i < node->gpus.count; i++) {
        const struct gpu *gpu = &node->gpus.items[i];
        if (gpu->is_visible && *gpu->shared.text) {
            label_append(&why, "%s%s %s", *why.text ? "; " : "", gpu->name.text, gpu->shared.text);
            break;
        }
    }
    return why;
}

void facts_report(const struct node *node, bool has_cpus, const char *host, struct run *run)
{
    struct sheet sheet = {run, host};
    describe_hardware(&sheet);
    describe_gpus(&sheet, node);
    struct utsname system;
    if (uname(&system) == 0) {
        put_text(&sheet, "kernel", label_format("%s %s", system.sysname, system.release).text);
        put_text(&sheet, "architecture", system.machine);
    }
    struct path policy = cpufreq_folder(node, node->job_cpus.cpus[0]);
    put_text(&sheet, "governor", sysfs_text(policy.text, "scaling_governor").text);
    put_text(&sheet, "cpufreq_driver", sysfs_text(policy.text, "scaling_driver").text);
    put_number(&sheet, "clock_limit_hertz", sysfs_number(policy.text, "scaling_max_freq") * 1000);
    put_text(&sheet, FACT_SHARED, why_shared(node, has_cpus).text);
    for (size_t i = 0; i < node->notes.lines.count; i++) {
        notes_add(&run->notes, "%s", node->notes.lines.items[i]);
    }
}
