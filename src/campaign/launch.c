// SPDX-License-Identifier: BSD-3-Clause
// Makes the spool, runs the command, and collects what was measured.
#include "campaign/launch.h"

#include <errno.h>
#include <libgen.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/host.h"
#include "campaign/command_line.h"
#include "campaign/disturbance.h"
#include "campaign/environment.h"
#include "campaign/gathering.h"
#include "campaign/observer.h"
#include "campaign/setting.h"
#include "campaign/spool_folder.h"
#include "campaign/totals.h"
#include "campaign/trace_folder.h"
#include "record/orders.h"

struct flight {
    const struct launch *launch;
    struct launcher_place place;
    bool is_inside;
    bool has_launcher;
    bool has_probe;
    bool made_trace_folder;
    struct environment environment;
    struct observer observer;
    struct gathering gathering;
    struct generator *generator;
};

static wattif_status give_orders(const struct flight *flight, wattif_error *err)
{
    const struct launch *launch = flight->launch;
    struct orders orders = {
        .traces = launch->trace_folder != NULL,
        .measures_work = !work_clock_is_wall(&launch->trace_clock),
        .names_events = launch->names_events,
        .counts_ranks = !flight->is_inside,
        .domains = launch->domains,
        .interval_seconds = launch->interval_seconds,
        .energy = launch->energy,
    };
    if (work_clock_is_counter(&launch->trace_clock)) {
        orders.trace_event = launch->trace_clock.name;
    }
    snprintf(orders.events, sizeof orders.events, "%s", launch->events);
    if (!realpath(host_sysfs(), orders.sysfs.text)) {
        orders.sysfs = path_join("", host_sysfs());
    }
    orders_sign(&orders);
    const char *spool = flight->environment.spool.text;
    return orders_write(&orders, spool)
               ? WATTIF_OK
               : error_set(err, WATTIF_ESYSTEM,
                           "cannot write in %s: %s; make room there, or set WATTIF_SPOOL", spool,
                           strerror(errno));
}

static wattif_status ready_probe(struct flight *flight, wattif_error *err)
{
    const struct launch *launch = flight->launch;
    // Its folder also has the files that forward the variables of knobs.
    wattif_status status = environment_find_probe(&flight->environment, err);
    status = launch->without_probe ? WATTIF_OK : status;
    if (status == WATTIF_OK && launch->trace_folder) {
        status = trace_folder_prepare(launch->trace_folder, &flight->made_trace_folder, err);
    }
    if (status == WATTIF_OK && (flight->is_inside || !launch->without_probe)) {
        struct path store = path_join("", launch->store);
        struct spool_wish wish = {flight->place, flight->has_launcher, launch->trace_folder,
                                  dirname(store.text)};
        status = spool_folder_make(&wish, &flight->environment.spool, err);
    }
    if (status == WATTIF_OK && !launch->without_probe) {
        status = give_orders(flight, err);
        flight->has_probe = status == WATTIF_OK;
    }
    return status;
}

static bool prepare_child(void *context)
{
    const struct flight *flight = context;
    if (flight->launch->keeps_stdout_clear && dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        return false;
    }
    const struct launch_escort *escort = flight->launch->escort;
    return setting_export(&flight->launch->energy, flight->observer.steward,
                          &flight->environment) &&
           (!escort || escort->hooks.prepare(escort->hooks.context)) &&
           (!flight->has_probe || environment_apply(&flight->environment));
}

static void meet_child(void *context, pid_t child)
{
    struct flight *flight = context;
    const struct launch_escort *escort = flight->launch->escort;
    if (escort) {
        escort->hooks.forked(escort->hooks.context, child);
    }
    if (flight->launch->without_counters) {
        return;
    }
    // Counted from here as well, each rank would need twice the counters.
    observer_child(&flight->observer, child,
                   flight->has_launcher && flight->has_probe
                       ? "under a launcher they are counted in its MPI ranks, and none reported"
                       : NULL);
}

static double tick(void *context)
{
    struct flight *flight = context;
    const struct launch_escort *escort = flight->launch->escort;
    double seconds = escort ? escort->hooks.tick(escort->hooks.context) : INFINITY;
    return fmin(seconds, observer_tick(&flight->observer));
}

static void set_status(struct run *run, struct process_end end)
{
    run->exit_status = end.exit_status;
    run->status = end.was_interrupted || end.signal == SIGINT ? RUN_INTERRUPTED
                  : end.signal                                ? RUN_KILLED
                  : end.exit_status                           ? RUN_FAILED
                                                              : RUN_OK;
}

// The first process of each host is its steward, and makes its noise.
static wattif_status ready_host(struct flight *flight, wattif_error *err)
{
    const struct launch *launch = flight->launch;
    const char *spool = flight->environment.spool.text;
    wattif_status status = WATTIF_OK;
    if (!*spool || orders_claim_host(spool)) {
        struct steward_post post = {
            &launch->energy, host_sysfs(), flight->has_probe ? spool : "", .is_launching = true,
            .starts_srun = flight->has_launcher && command_has_srun(launch->command)};
        status = steward_open(&post, &flight->observer.steward, err);
        if (status == WATTIF_OK) {
            status = disturbance_start(launch->noise, flight->is_inside ? spool : NULL,
                                       &flight->generator, err);
        }
    }
    bool prepares = launch->noise || *launch->energy.knobs || *launch->energy.policy.text;
    flight->gathering = (struct gathering){.spool = spool, .place = flight->place};
    if (flight->is_inside && *spool) {
        // First, so that the steward keeps the knobs for a rank that is slow to start its program.
        gathering_join(&flight->gathering, launch->store);
        if (prepares) {
            // Else the wait for another rank's preparations would count as run time.
            status = gathering_agree(&flight->gathering, status, err);
        }
    }
    if (status != WATTIF_OK) {
        struct run unwanted = {0};
        generator_stop(flight->generator, NULL);
        observer_report_host(&flight->observer, &unwanted);
        run_clear(&unwanted);
    }
    return status;
}

static void measure(struct flight *flight, struct run *run, struct launch_outcome *outcome)
{
    const char *spool = flight->environment.spool.text;
    struct gathering gathering = flight->gathering;
    if (!flight->launch->without_counters) {
        observer_start(&flight->observer, flight->launch->interval_seconds);
    } else if (flight->observer.steward) {
        steward_watch(flight->observer.steward, flight->launch->interval_seconds);
    }
    run->started_seconds = host_date_seconds();
    outcome->end = process_run(flight->launch->command,
                               (struct process_hooks){flight, prepare_child, meet_child, tick});
    outcome->has_started = outcome->end.start_errno == 0;
    gathering.end = outcome->end;

    struct run own = {0};
    struct run pieces = {.started_seconds = run->started_seconds};
    if (flight->launch->escort) {
        flight->launch->escort->ended(flight->launch->escort->hooks.context, &own);
    }
    observer_report_child(&flight->observer, outcome->end,
                          flight->is_inside ? (int32_t)flight->place.rank : SCOPE_ALL, &own);
    if (flight->is_inside && *spool) {
        gathering_await_host(&gathering, tick, flight);
        observer_report_host(&flight->observer, &own);
        generator_stop(flight->generator, &own);
        outcome->speaks = outcome->has_started ? gathering_meet(&gathering, &own) : outcome->speaks;
        outcome->store = outcome->speaks ? gathering_store(&gathering) : outcome->store;
        run_clear(&own);
    } else {
        observer_report_host(&flight->observer, &own);
        generator_stop(flight->generator, &pieces);
    }
    if (outcome->has_started && outcome->speaks) {
        if (*spool) {
            gathering_read(spool, flight->launch->trace_folder == NULL, &pieces);
        }
        struct takings takings = {&own,
                                  &pieces,
                                  flight->has_launcher,
                                  flight->has_probe,
                                  flight->launch->is_for_one_host,
                                  flight->place.size,
                                  outcome->end.wall_seconds};
        totals_make(&takings, run);
        observer_explain_blocks(&flight->observer, flight->has_probe, run);
        disturbance_describe(flight->launch->noise, run);
        setting_describe(&flight->launch->energy,
                         flight->has_launcher && isnan(run_number(run, WHOLE_RUN, "ranks")), run);
        set_status(run, gathering.end);
    }
    run_clear(&own);
    run_clear(&pieces);
}

static wattif_status collect_trace(const struct flight *flight, struct run *run,
                                   struct launch_outcome *outcome, wattif_error *err)
{
    const struct launch *launch = flight->launch;
    struct tracing tracing = {launch->command,      outcome->end,
                              flight->is_inside,    flight->environment.spool.text,
                              launch->trace_folder, launch->show_progress,
                              launch->trace_clock};
    tracing.end.exit_status = run->exit_status;
    wattif_status status = archives_collect(&tracing, &outcome->archives, err);
    struct path absolute;
    if (outcome->archives.jobs.count > 0 &&
        realpath(outcome->archives.jobs.items[0].folder.text, absolute.text)) {
        run->trace = run_text(run, absolute.text);
        run_set_fact(run, "", FACT_TRACE_STAMP, trace_folder_stamp(run->trace).text);
    }
    return status;
}

wattif_status launch_execute(const struct launch *launch, struct run *run,
                             struct launch_outcome *outcome, wattif_error *err)
{
    struct flight flight = {.launch = launch, .place = launcher_place()};
    flight.is_inside = flight.place.size > 1;
    flight.has_launcher = !flight.is_inside && command_has_launcher(launch->command);
    flight.environment.launcher = flight.is_inside ? NULL : launch->command;
    outcome->speaks = flight.place.rank == 0;

    wattif_status status =
        events_resolve(launch->events, launch->domains, &flight.observer.events, err);
    if (status == WATTIF_OK && (status = ready_probe(&flight, err)) != WATTIF_OK &&
        !launch->trace_folder) {
        // The program matters more than its profile.
        notes_add(&run->notes, "MPI, regions and GPU kernels were not measured: %s", err->text);
        status = WATTIF_OK;
    }
    if (launch->domains != DOMAIN_USER) {
        run_set_fact(run, "", FACT_DOMAINS,
                     launch->domains & DOMAIN_USER ? "user,kernel" : "kernel");
    }
    if (status == WATTIF_OK && (status = ready_host(&flight, err)) == WATTIF_OK) {
        measure(&flight, run, outcome);
    }
    if (outcome->has_started && outcome->speaks && launch->trace_folder) {
        status = collect_trace(&flight, run, outcome, err);
    }
    if (outcome->speaks) {
        spool_folder_remove(flight.environment.spool.text);
    } else {
        rmdir(flight.environment.spool.text); // if we made it anew after the others had finished
    }
    if (launch->trace_folder && flight.made_trace_folder && !flight.is_inside) {
        rmdir(launch->trace_folder); // if it is still empty
    }
    events_free(flight.observer.events);
    return status;
}
