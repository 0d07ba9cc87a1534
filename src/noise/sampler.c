// SPDX-License-Identifier: BSD-3-Clause
// Times a small fixed piece of work over and over on each CPU, and keeps the laps that ran long.
#include "noise/sampler.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/host.h"
#include "base/random.h"
#include "base/statistics.h"
#include "base/units.h"

// A lap is an interruption if it overruns by so many usual laps, and by a microsecond. Less than
// that may be a cache miss or a slower clock.
enum { LEAST_OVERRUN_LAPS = 8, LEAST_OVERRUN_NS = 1000 };
enum { HASHES_IN_LAP = 16, TRIAL_LAPS = 4096 };

static const double NS_PER_S = 1e9;

struct watch {
    const struct sample_request *request;
    unsigned cpu;
    pthread_t thread;
    int bind_errno;
    int64_t resolution_ns;
    struct point *points; // room for `most` and the closing one
    size_t most;
    size_t count;
    double seconds;
    volatile uint64_t hash; // so that the work is done
};

// Gives the time at its end. The raw clock is never slewed.
static int64_t run_lap(uint64_t *hash)
{
    for (int i = 0; i < HASHES_IN_LAP; i++) {
        *hash = hash_mix(*hash + 1);
    }
    return (int64_t)host_clock_ns(CLOCK_MONOTONIC_RAW);
}

static int64_t usual_lap_ns(uint64_t *hash)
{
    double laps[TRIAL_LAPS];
    int64_t before = run_lap(hash);
    for (size_t i = 0; i < TRIAL_LAPS; i++) {
        int64_t now = run_lap(hash);
        laps[i] = (double)(now - before);
        before = now;
    }
    return (int64_t)median_of(laps, TRIAL_LAPS);
}

static void *watch_cpu(void *context)
{
    struct watch *watch = context;
    if ((watch->bind_errno = noise_take_seat(watch->cpu))) {
        return NULL;
    }
    // Or the page faults of recording would be recorded.
    memset(watch->points, 0xff, (watch->most + 1) * sizeof *watch->points);
    uint64_t hash = watch->cpu;
    const int64_t usual = usual_lap_ns(&hash);
    const int64_t least = MAX(LEAST_OVERRUN_LAPS * usual, LEAST_OVERRUN_NS);
    const atomic_bool *stop = watch->request->stop;
    const int64_t start = run_lap(&hash);
    const int64_t end = start + (int64_t)(watch->request->seconds * NS_PER_S);
    int64_t before = start;
    size_t count = 0;
    do {
        int64_t now = run_lap(&hash);
        if (now - before - usual >= least) {
            double length = (double)(now - before - usual) / NS_PER_S;
            watch->points[count++] =
                (struct point){(double)(before - start) / NS_PER_S, length, length};
        }
        before = now;
    } while (before < end && count < watch->most &&
             !atomic_load_explicit(stop, memory_order_relaxed));
    watch->hash = hash;
    watch->resolution_ns = least;
    watch->count = count;
    watch->seconds = (double)(before - start) / NS_PER_S;
    watch->points[count] = (struct point){.seconds = watch->seconds};
    return NULL;
}

static void add_length(struct run *run, const char *name, double *lengths, size_t count,
                       double share)
{
    if (count > 0) {
        run_measured(run, WHOLE_RUN, name, quantile_of(lengths, count, share));
    } else {
        run_unavailable(run, WHOLE_RUN, name, "there was no interruption");
    }
}

static void summarise(const struct watch *watches, size_t cpus, double *lengths, struct run *run)
{
    size_t count = 0;
    double lost_seconds = 0;
    double cpu_seconds = 0;
    double wall_seconds = 0;
    int64_t resolution_ns = 0;
    for (const struct watch *watch = watches; watch < watches + cpus; watch++) {
        run_add_series(run, run->host, label_format("cpu-%u", watch->cpu).text, SAMPLE_SERIES,
                       watch->points, watch->count + 1);
        for (size_t i = 0; i < watch->count; i++) {
            lost_seconds += lengths[count++] = watch->points[i].mean;
        }
        cpu_seconds += watch->seconds;
        wall_seconds = MAX(wall_seconds, watch->seconds);
        resolution_ns = MAX(resolution_ns, watch->resolution_ns);
        if (watch->count == watch->most) {
            notes_add(&run->notes,
                      "some CPUs stopped early, with the %s interruptions that each has room for; "
                      "sample fewer CPUs for a longer recording",
                      format_count(watch->most).text);
        }
    }
    run_measured(run, WHOLE_RUN, "wall_seconds", wall_seconds);
    run_measured(run, WHOLE_RUN, SAMPLE_COUNT, (double)count);
    run_measured(run, WHOLE_RUN, SAMPLE_SHARE, count > 0 ? lost_seconds / cpu_seconds : 0);
    run_measured(run, WHOLE_RUN, SAMPLE_RATE, count > 0 ? (double)count / cpu_seconds : 0);
    add_length(run, SAMPLE_MEDIAN, lengths, count, 0.5);
    add_length(run, SAMPLE_P99, lengths, count, 0.99);
    add_length(run, SAMPLE_LONGEST, lengths, count, 1);
    run_measured(run, WHOLE_RUN, SAMPLE_RESOLUTION, (double)resolution_ns / NS_PER_S);
}

// The caller sleeps until they end, and so adds no interruptions of its own.
static wattif_status run_watches(struct watch *watches, size_t cpus, wattif_error *err)
{
    int failure = 0;
    size_t started = 0;
    while (started < cpus && !(failure = pthread_create(&watches[started].thread, NULL, watch_cpu,
                                                        &watches[started]))) {
        started++;
    }
    size_t failed = started;
    for (size_t i = 0; i < started; i++) {
        pthread_join(watches[i].thread, NULL);
        if (watches[i].bind_errno) {
            failure = watches[i].bind_errno;
            failed = i;
        }
    }
    return failure ? error_set(err, WATTIF_ESYSTEM, "cannot run a thread on CPU %u: %s",
                               watches[failed].cpu, strerror(failure))
                   : WATTIF_OK;
}

wattif_status sampler_record(const struct sample_request *request, struct run *run,
                             wattif_error *err)
{
    size_t cpus = request->placement->seats.count;
    size_t most = MAX(request->most_interruptions / cpus, 1);
    struct watch *watches = calloc(cpus, sizeof *watches);
    struct point *points = calloc(cpus * (most + 1), sizeof *points);
    double *lengths = calloc(cpus * most, sizeof *lengths);
    wattif_status status = WATTIF_OK;
    if (watches && points && lengths) {
        for (size_t i = 0; i < cpus; i++) {
            watches[i] = (struct watch){.request = request,
                                        .cpu = request->placement->seats.items[i].cpu,
                                        .points = points + i * (most + 1),
                                        .most = most};
        }
        if ((status = run_watches(watches, cpus, err)) == WATTIF_OK) {
            summarise(watches, cpus, lengths, run);
            run_set_fact(run, "", FACT_SAMPLED_CPUS, request->placement->list);
        }
    } else {
        run->is_out_of_memory = true;
    }
    free(watches);
    free(points);
    free(lengths);
    return run->is_out_of_memory ? error_no_memory(err) : status;
}
