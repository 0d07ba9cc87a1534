// SPDX-License-Identifier: BSD-3-Clause
// Checks that a trace's clock counts here, and finds its rate in a number or a stored run.
#include "cli/measure/trace_clock.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "campaign/stored_runs.h"
#include "record/launcher.h"
#include "sense/counters.h"
#include "store/run_words.h"

// Beyond these, a count's time overflows the replay's clock or vanishes.
static const double LEAST_RATE = 1;
static const double MOST_RATE = 1e15;

static wattif_status try_counting(const struct event_list *events, wattif_error *err)
{
    struct counters *counters = counters_open(events, (struct counting){.target = COUNT_THREAD});
    uint64_t *reading = counters ? calloc(counters_width(counters) + 1, sizeof *reading) : NULL;
    wattif_status status = reading ? WATTIF_OK : error_no_memory(err);
    if (reading) {
        struct count count = counters_count(counters, reading, 0);
        if (count.source == SOURCE_UNAVAILABLE) {
            status = error_set(err, WATTIF_EUNAVAILABLE,
                               "%s cannot be counted: %s; use cpu or blocks instead",
                               events_name(events, 0), count.note.text);
        }
    }
    free(reading);
    counters_close(counters);
    return status;
}

static wattif_status read_event(const char *name, struct launch *launch, wattif_error *err)
{
    if (!name[strspn(name, " \t\r\n")] || strchr(name, ',')) {
        return error_set(err, WATTIF_EINPUT, "give wall, cpu or one event, such as blocks");
    }
    struct event_list *events = NULL;
    wattif_status status = events_resolve(name, launch->domains, &events, err);
    if (status == WATTIF_OK) {
        launch->trace_clock.name = label_format("%s", events_name(events, 0));
        // Only the program can tell whether it has blocks.
        status = events_are_blocks(events, 0) ? WATTIF_OK : try_counting(events, err);
    }
    events_free(events);
    return status;
}

// NAN unless it was measured.
static double whole_run_number(const struct run *run, const char *name, const char *suffix)
{
    struct label wanted = label_format("%s%s", name, suffix);
    for (size_t i = 0; i < run->values.count; i++) {
        const struct value *value = &run->values.items[i];
        if (scope_is_whole_run(value->scope) && strcasecmp(value->name, wanted.text) == 0) {
            return value->source == SOURCE_MEASURED ? value->number : NAN;
        }
    }
    return NAN;
}

static double rate_of(const struct run *run, const char *event)
{
    const char *suffix = run_number(run, WHOLE_RUN, "ranks") > 0 ? OUTSIDE_MPI : "";
    return whole_run_number(run, event, suffix) / whole_run_number(run, "cpu_seconds", suffix);
}

static double computing_seconds_of(const struct run *run)
{
    double seconds = 0;
    for (size_t i = 0; i < run->values.count; i++) {
        const struct value *value = &run->values.items[i];
        if (value->scope.rank != SCOPE_ALL && value->scope.kind == PART_WHOLE &&
            strcmp(value->name, "wall_seconds" OUTSIDE_MPI) == 0) {
            seconds += value->number;
        }
    }
    return seconds;
}

// Noise only ever slows a run, so the fastest of the repetitions is the quietest.
static wattif_status learn_from(const runs *quiet, struct work_clock *clock, wattif_error *err)
{
    double least_seconds = INFINITY;
    for (size_t i = 0; i < quiet->count; i++) {
        const struct run *run = &quiet->items[i];
        if (run->status == RUN_OK) {
            double seconds = computing_seconds_of(run);
            clock->quiet_ranks = run_number(run, WHOLE_RUN, "ranks");
            least_seconds = seconds > 0 ? fmin(least_seconds, seconds) : least_seconds;
            clock->per_second = fmax(clock->per_second, rate_of(run, clock->name.text));
        }
    }
    const char *id = quiet->items[quiet->count - 1].id;
    if (clock->per_second >= LEAST_RATE && clock->per_second <= MOST_RATE) {
        clock->origin = label_format("as counted in run %s", id);
    } else if (isfinite(least_seconds)) {
        clock->quiet_seconds = least_seconds;
        clock->origin = label_format("taking the work to be that of run %s", id);
    } else {
        return error_set(
            err, WATTIF_EINPUT,
            "run %s failed, or has neither %s nor MPI ranks; make one with 'wattif run "
            "--events %s'",
            id, clock->name.text, clock->name.text);
    }
    return WATTIF_OK;
}

static wattif_status read_stored_rate(const char *word, struct launch *launch, wattif_error *err)
{
    struct store *store = NULL;
    struct notes ignored = {0};
    runs quiet = {0};
    wattif_status status = store_open(launch->store, &store, &ignored, err);
    if (status == WATTIF_OK) {
        status = stored_runs_load(store, word, DETAIL_VALUES, &quiet, err);
    }
    if (status == WATTIF_OK) {
        status = learn_from(&quiet, &launch->trace_clock, err);
    }
    runs_clear(&quiet);
    notes_clear(&ignored);
    store_close(store);
    return status;
}

static wattif_status read_rate(const char *word, struct launch *launch, wattif_error *err)
{
    struct work_clock *clock = &launch->trace_clock;
    if (!work_clock_is_counter(clock)) {
        return error_set(err, WATTIF_EINPUT, "it needs an event in --trace-clock, such as blocks");
    }
    char *end = NULL;
    double number = strtod(word, &end);
    // A run's id can look like a number.
    bool is_id = id_read(word, (struct run_id){0}.text);
    if (*end || end == word || is_id) {
        // Rank 0 writes the trace, and other hosts may not see the store.
        return launcher_place().rank == 0 ? read_stored_rate(word, launch, err) : WATTIF_OK;
    }
    if (!(number >= LEAST_RATE && number <= MOST_RATE)) {
        return error_set(err, WATTIF_EINPUT, "%s is not between %g and %g events a second", word,
                         LEAST_RATE, MOST_RATE);
    }
    clock->per_second = number;
    clock->origin = label_format("as given");
    return WATTIF_OK;
}

wattif_status trace_clock_read(const char *name, const char *rate, struct launch *launch,
                               wattif_error *err)
{
    if ((name || rate) && !launch->trace_folder) {
        return error_set(err, WATTIF_EINPUT, "--trace-%s needs --trace DIR",
                         name ? "clock" : "rate");
    }
    wattif_status status = WATTIF_OK;
    if (name && strcasecmp(name, WORK_CLOCK_CPU) == 0) {
        launch->trace_clock.name = label_format(WORK_CLOCK_CPU);
    } else if (name && strcasecmp(name, WORK_CLOCK_WALL) != 0 &&
               (status = read_event(name, launch, err)) != WATTIF_OK) {
        error_prefix(err, "--trace-clock: ");
    }
    if (status == WATTIF_OK && rate && (status = read_rate(rate, launch, err)) != WATTIF_OK) {
        error_prefix(err, "--trace-rate: ");
    }
    return status;
}
