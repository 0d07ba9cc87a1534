// SPDX-License-Identifier: BSD-3-Clause
// What a run's energy covers, and whether other jobs had a part in it.
#include "campaign/energy_total.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "sense/monitor.h"

// Daemons and the launcher use a little too, and the kernel counts in ticks.
static const double TOLERATED_CORES = 0.25;
static const double TOLERATED_SECONDS = 0.1;

static double of_host(const struct run *own, const struct run *pieces, const char *host,
                      const char *name)
{
    double number = run_number(own, scope_of_host(host), name);
    return isnan(number) ? run_number(pieces, scope_of_host(host), name) : number;
}

static void look_for_others(const struct run *own, const struct run *pieces, const char *host,
                            struct run *run)
{
    double ours = fmax(run_number(own, scope_of_host(host), "cpu_seconds"),
                       run_number(run, scope_of_host(host), "cpu_seconds"));
    double others = of_host(own, pieces, host, "busy_cpu_seconds") - ours;
    double watched = of_host(own, pieces, host, "watched_seconds");
    if (!run_fact(run, host, FACT_SHARED) &&
        others > TOLERATED_CORES * watched + TOLERATED_SECONDS) {
        run_set_fact(
            run, host, FACT_SHARED,
            label_format("other processes kept %.1f CPUs of %.64s busy", others / watched, host)
                .text);
    }
    const char *why = run_fact(run, host, FACT_SHARED);
    if (why && !run_fact(run, "", FACT_SHARED)) {
        run_set_fact(run, "", FACT_SHARED, why);
    }
}

static void add_covers(const char *covers, struct notes *meters)
{
    while (covers && *covers) {
        const char *comma = strstr(covers, ", ");
        notes_add(meters, "%.*s", (int)(comma ? (size_t)(comma - covers) : strlen(covers)), covers);
        covers = comma ? comma + 2 : NULL;
    }
}

static void set_covers(const struct notes *meters, struct run *run)
{
    const char *covers = "";
    for (size_t i = 0; i < meters->lines.count; i++) {
        char *longer = text_format("%s%s%s", covers, i ? ", " : "", meters->lines.items[i]);
        covers = run_text(run, longer);
        free(longer);
    }
    run_set_fact(run, "", FACT_COVERS, covers);
}

// A host that the launcher reaches is watched only once an MPI program has started there.
static double mean_watts(const struct run *own, const struct run *pieces, const char *host,
                         struct run *run)
{
    double joules = run_number(run, scope_of_host(host), "energy_joules");
    double watched = of_host(own, pieces, host, "watched_seconds");
    double wall = run_number(run, WHOLE_RUN, "wall_seconds");
    if (!isnan(joules) && watched < 0.9 * wall - 1) {
        notes_add(&run->notes, "some hosts' energy covers only the part of the run in which their "
                               "MPI ranks lived; to cover all, put wattif inside the launcher");
    }
    return joules / watched;
}

static void list_hosts(const struct run *run, struct notes *hosts)
{
    const char *last = "";
    for (size_t i = 0; i < run->values.count; i++) {
        const char *host = run->values.items[i].scope.host;
        if (*host && host != last) {
            notes_add(hosts, "%s", host);
            last = host;
        }
    }
}

void energy_total_describe(const struct run *own, const struct run *pieces, struct run *run)
{
    struct notes hosts = {0};
    struct notes meters = {0};
    double watts = 0;
    list_hosts(run, &hosts);
    for (size_t i = 0; i < hosts.lines.count; i++) {
        const char *host = hosts.lines.items[i];
        if (!run_find(run, scope_of_host(host), "energy_joules")) {
            run_unavailable(run, WHOLE_RUN, "energy_joules",
                            label_format("the monitor of %.64s did not report", host).text);
        }
        add_covers(run_fact(run, host, FACT_COVERS), &meters);
        look_for_others(own, pieces, host, run);
        watts += mean_watts(own, pieces, host, run);
    }
    run_measured(run, WHOLE_RUN, "hosts", (double)hosts.lines.count);
    if (!isnan(run_number(run, WHOLE_RUN, "energy_joules"))) {
        set_covers(&meters, run);
    } else if (monitor_ask_slurm(run)) {
        watts = run_number(run, WHOLE_RUN, "energy_joules") /
                run_number(run, WHOLE_RUN, "wall_seconds");
    } else if (!run_find(run, WHOLE_RUN, "energy_joules")) {
        run_unavailable(run, WHOLE_RUN, "energy_joules", "no host was watched");
    }
    notes_clear(&meters);
    notes_clear(&hosts);

    const struct value *energy = run_find(run, WHOLE_RUN, "energy_joules");
    if (energy && energy->source != SOURCE_UNAVAILABLE) {
        run_put(run,
                (struct value){WHOLE_RUN, "mean_power_watts", watts, energy->source, energy->note});
    }
}
