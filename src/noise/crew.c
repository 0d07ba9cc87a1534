// SPDX-License-Identifier: BSD-3-Clause
// Sizes the workers' buffers, and has them follow the pattern.
#include "noise/crew.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/host.h"
#include "base/process.h"
#include "base/units.h"

// An eighth of the host's memory, or of the job's if Slurm names less.
static double memory_limit_bytes(void)
{
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    const char *for_node = getenv("SLURM_MEM_PER_NODE");
    const char *for_cpu = getenv("SLURM_MEM_PER_CPU");
    const char *cpus = getenv("SLURM_CPUS_ON_NODE");
    double job_mib = for_node          ? strtod(for_node, NULL)
                     : for_cpu && cpus ? strtod(for_cpu, NULL) * strtod(cpus, NULL)
                                       : 0;
    return (job_mib > 0 ? MIN(bytes, job_mib * 0x1p20) : bytes) / 8;
}

// Gives the memory that it will take. Default sizes shrink to fit in `room_bytes`.
static double plan_tool(struct worker *worker, enum noise_kind_id id, size_t cache_bytes,
                        double room_bytes)
{
    const struct noise_pattern *pattern = &worker->crew->pattern;
    const struct noise_kind *kind = noise_kinds[id];
    size_t usual = kind->default_bytes ? kind->default_bytes(cache_bytes) : 0;
    if (kind->size_is_memory) {
        usual = (size_t)MAX(MIN((double)usual, room_bytes), kind->least_bytes);
    }
    worker->default_bytes[id] = usual;
    struct noise_tool *tool = &worker->tools[id];
    for (uint32_t i = 0; i < pattern->node_count; i++) {
        struct noise_step step = pattern->nodes[i].step;
        if (pattern->nodes[i].shape == NODE_STEP && step.kind == id) {
            size_t bytes = step.bytes ? step.bytes : usual;
            tool->most_bytes = MAX(tool->most_bytes, bytes);
        }
    }
    return kind->size_is_memory ? (double)tool->most_bytes : 0;
}

wattif_status crew_plan(struct crew *crew, int network, wattif_error *err)
{
    size_t count = crew->placement.seats.count;
    double limit_bytes = memory_limit_bytes();
    double total_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        struct worker *worker = &crew->workers[i];
        worker->crew = crew;
        for (enum noise_kind_id id = 0; id < NOISE_KINDS; id++) {
            worker->makes[id] = i < noise_kinds[id]->most_workers &&
                                noise_pattern_has(&crew->pattern, id) &&
                                (id != NOISE_NETWORK || network >= 0);
            worker->tools[id] = (struct noise_tool){.folder = crew->pattern.folder,
                                                    .file = id == NOISE_NETWORK ? network : -1};
            total_bytes += plan_tool(worker, id, crew->placement.seats.items[i].cache_bytes,
                                     limit_bytes / 2 / (double)count);
        }
    }
    return total_bytes <= limit_bytes
               ? WATTIF_OK
               : error_set(err, WATTIF_EINPUT,
                           "the noise would take %s on %zu CPU%s, and may take %s, an eighth of "
                           "the memory; give a smaller size",
                           format_bytes(total_bytes).text, count, plural(count),
                           format_bytes(limit_bytes).text);
}

static wattif_status blame(struct worker *worker, enum noise_kind_id id, wattif_status status)
{
    if (status != WATTIF_OK) {
        error_prefix(&worker->err, "%s noise: ", noise_kinds[id]->name);
        worker->status = status;
    }
    return status;
}

static void prepare(struct worker *worker)
{
    unsigned cpu = worker->crew->placement.seats.items[worker - worker->crew->workers].cpu;
    int failure = noise_take_seat(cpu);
    if (failure) {
        worker->status = error_set(&worker->err, WATTIF_ESYSTEM, "cannot make noise on CPU %u: %s",
                                   cpu, strerror(failure));
    }
    for (enum noise_kind_id id = 0; worker->status == WATTIF_OK && id < NOISE_KINDS; id++) {
        if (worker->makes[id] && noise_kinds[id]->prepare) {
            blame(worker, id, noise_kinds[id]->prepare(&worker->tools[id], &worker->err));
        }
    }
}

// Steps end at fixed times, so the workers stay together without a word.
static bool take_step(void *context, struct noise_step step)
{
    struct worker *worker = context;
    size_t bytes = step.bytes ? step.bytes : worker->default_bytes[step.kind];
    worker->step_end_seconds += step.seconds;
    for (double left; (left = worker->step_end_seconds - host_steady_seconds()) > 0;) {
        uint64_t done = 0;
        if (!worker->makes[step.kind]) {
            process_sleep(left);
        } else if (blame(worker, step.kind,
                         noise_kinds[step.kind]->work(&worker->tools[step.kind], bytes, left, &done,
                                                      &worker->err)) != WATTIF_OK) {
            return false;
        }
        atomic_fetch_add_explicit(&worker->done[step.kind], done, memory_order_relaxed);
    }
    return true;
}

static void *work(void *context)
{
    struct worker *worker = context;
    struct crew *crew = worker->crew;
    prepare(worker);
    pthread_barrier_wait(&crew->gate);
    pthread_barrier_wait(&crew->gate); // between the two, the start is set
    if (crew->placement.gives_way) {
        sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){0});
    }
    worker->step_end_seconds = crew->start_seconds;
    if (worker->status == WATTIF_OK) {
        noise_pattern_play(&crew->pattern, take_step, worker);
    }
    return NULL;
}

_Noreturn void crew_work(struct crew *crew, int ready)
{
    size_t count = crew->placement.seats.count;
    pthread_barrier_init(&crew->gate, NULL, (unsigned)count + 1);
    for (size_t i = 0; i < count; i++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, work, &crew->workers[i]) != 0) {
            _exit(EXIT_FAILURE);
        }
    }
    pthread_barrier_wait(&crew->gate);
    crew->start_seconds = host_steady_seconds();
    pthread_barrier_wait(&crew->gate);
    if (write(ready, "", 1) != 1) {
        _exit(EXIT_FAILURE);
    }
    for (;;) {
        pause();
    }
}
