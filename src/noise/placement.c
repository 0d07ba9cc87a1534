// SPDX-License-Identifier: BSD-3-Clause
// Finds the job's CPUs and the program's with hwloc, and seats the noise.
#include "noise/placement.h"

#include <ctype.h>
#include <errno.h>
#include <hwloc.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/text.h"

enum { MOST_CPUS = 65536, USUAL_CACHE_BYTES = 32 << 20 };

struct survey {
    hwloc_topology_t topology;
    hwloc_bitmap_t job;
    hwloc_bitmap_t program;
    hwloc_bitmap_t chosen;
    bool is_bound;
};

// `cpus` may be NULL.
static bool read_list(const char *text, hwloc_bitmap_t cpus)
{
    for (char *end = NULL; isdigit((unsigned char)*text); text = end + 1) {
        unsigned long first = strtoul(text, &end, 10);
        unsigned long last =
            *end == '-' && isdigit((unsigned char)end[1]) ? strtoul(end + 1, &end, 10) : first;
        if (first > last || last >= MOST_CPUS) {
            return false;
        }
        if (cpus) {
            hwloc_bitmap_set_range(cpus, (unsigned)first, (int)last);
        }
        if (*end != ',') {
            return *end == '\0';
        }
    }
    return false;
}

wattif_status noise_placement_check(const char *wish, wattif_error *err)
{
    return strcasecmp(wish, "free") == 0 || strcasecmp(wish, "program") == 0 ||
                   strcasecmp(wish, "all") == 0 || read_list(wish, NULL)
               ? WATTIF_OK
               : error_set(err, WATTIF_EINPUT,
                           "cpus= takes free, program, all or a list such as 1,4-7, not '%.40s'",
                           wish);
}

static void add_other_ranks(struct survey *survey)
{
    FILE *children =
        fopen(label_format("/proc/%d/task/%d/children", getppid(), getppid()).text, "re");
    if (!children) {
        return;
    }
    for (char word[16]; fscanf(children, "%15s", word) == 1;) {
        // One that the launcher has yet to bind seems to have all CPUs.
        if (hwloc_get_proc_cpubind(survey->topology, (pid_t)strtol(word, NULL, 10), survey->chosen,
                                   0) == 0 &&
            !hwloc_bitmap_isincluded(survey->job, survey->chosen)) {
            hwloc_bitmap_or(survey->program, survey->program, survey->chosen);
        }
    }
    fclose(children);
}

static bool look_around(struct survey *survey, enum noise_neighbour neighbour)
{
#if HWLOC_API_VERSION >= 0x00020100
    // The x86 component would move this process from CPU to CPU.
    hwloc_topology_set_components(survey->topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST,
                                  "x86");
#endif
    if (hwloc_topology_load(survey->topology) != 0 ||
        hwloc_get_cpubind(survey->topology, survey->program, HWLOC_CPUBIND_THREAD) != 0) {
        return false;
    }
    hwloc_bitmap_copy(survey->job, hwloc_topology_get_allowed_cpuset(survey->topology));
    hwloc_bitmap_and(survey->program, survey->program, survey->job);
    int own_cpus = hwloc_bitmap_weight(survey->program);
    if (neighbour == BESIDE_RANKS) {
        add_other_ranks(survey);
    }
    // Where Slurm confines a job by binding alone, the other CPUs are other people's.
    const char *granted = getenv("SLURM_CPUS_ON_NODE");
    if (granted && strtol(granted, NULL, 10) < hwloc_bitmap_weight(survey->job)) {
        hwloc_bitmap_copy(survey->job, survey->program);
    }
    survey->is_bound = neighbour != BESIDE_NOTHING &&
                       (own_cpus == 1 || own_cpus < hwloc_bitmap_weight(survey->job));
    return true;
}

static struct label list_of(hwloc_const_bitmap_t cpus)
{
    struct label list;
    hwloc_bitmap_list_snprintf(list.text, sizeof list.text, cpus);
    return list;
}

static wattif_status choose(struct survey *survey, const char *wish, wattif_error *err)
{
    hwloc_bitmap_zero(survey->chosen);
    if (strcasecmp(wish, "all") == 0) {
        hwloc_bitmap_copy(survey->chosen, survey->job);
    } else if (strcasecmp(wish, "free") == 0 && survey->is_bound) {
        hwloc_bitmap_andnot(survey->chosen, survey->job, survey->program);
    } else if (!read_list(wish, survey->chosen)) {
        hwloc_bitmap_copy(survey->chosen, survey->program);
    }
    if (hwloc_bitmap_iszero(survey->chosen)) {
        return error_set(err, WATTIF_EUNAVAILABLE,
                         "no CPU is free for noise, as the program has all of %s; leave it some, "
                         "or add cpus=program to the pattern to share them",
                         list_of(survey->job).text);
    }
    return hwloc_bitmap_isincluded(survey->chosen, survey->job)
               ? WATTIF_OK
               : error_set(err, WATTIF_EINPUT, "cpus=%.60s is not among this job's CPUs, %s", wish,
                           list_of(survey->job).text);
}

static size_t cache_share_bytes(const struct survey *survey, hwloc_obj_t cpu)
{
    hwloc_obj_t last = NULL;
    for (hwloc_obj_t above = cpu; above; above = above->parent) {
        last = hwloc_obj_type_is_dcache(above->type) ? above : last;
    }
    size_t sharers = 0;
    for (int i = -1; (i = hwloc_bitmap_next(survey->chosen, i)) >= 0;) {
        sharers += !last || hwloc_bitmap_isset(last->cpuset, (unsigned)i);
    }
    return (last ? last->attr->cache.size : USUAL_CACHE_BYTES) / MAX(sharers, 1);
}

static bool add_seats(const struct survey *survey, struct noise_placement *placement)
{
    for (int i = -1; (i = hwloc_bitmap_next(survey->chosen, i)) >= 0;) {
        hwloc_obj_t cpu = hwloc_get_pu_obj_by_os_index(survey->topology, (unsigned)i);
        struct noise_seat seat = {(unsigned)i, cache_share_bytes(survey, cpu)};
        if (!ARRAY_PUSH(placement->seats, seat)) {
            return false;
        }
    }
    return hwloc_bitmap_list_asprintf(&placement->list, survey->chosen) >= 0;
}

wattif_status noise_placement_choose(const char *wish, enum noise_neighbour neighbour,
                                     struct noise_placement *placement, wattif_error *err)
{
    struct survey survey = {0};
    if (hwloc_topology_init(&survey.topology) != 0) {
        return error_no_memory(err);
    }
    survey.job = hwloc_bitmap_alloc();
    survey.program = hwloc_bitmap_alloc();
    survey.chosen = hwloc_bitmap_alloc();
    wattif_status status =
        survey.job && survey.program && survey.chosen && look_around(&survey, neighbour)
            ? choose(&survey, wish, err)
            : error_set(err, WATTIF_ESYSTEM, "hwloc cannot tell this host's CPUs");
    if (status == WATTIF_OK && !add_seats(&survey, placement)) {
        status = error_no_memory(err);
    }
    placement->gives_way = strcasecmp(wish, "free") == 0;
    hwloc_bitmap_free(survey.job);
    hwloc_bitmap_free(survey.program);
    hwloc_bitmap_free(survey.chosen);
    hwloc_topology_destroy(survey.topology);
    return status;
}

void noise_placement_clear(struct noise_placement *placement)
{
    free(placement->seats.items);
    free(placement->list);
    *placement = (struct noise_placement){0};
}

int noise_take_seat(unsigned cpu)
{
    cpu_set_t *set = CPU_ALLOC(cpu + 1);
    if (!set) {
        return ENOMEM;
    }
    size_t size = CPU_ALLOC_SIZE(cpu + 1);
    CPU_ZERO_S(size, set);
    CPU_SET_S(cpu, size, set);
    int failure = pthread_setaffinity_np(pthread_self(), size, set);
    CPU_FREE(set);
    return failure;
}
