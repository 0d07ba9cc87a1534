// SPDX-License-Identifier: BSD-3-Clause
// Making one run of its pieces.
#include "campaign/totals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "campaign/energy_total.h"
#include "sense/counters.h"

#define INSIDE_MPI "_inside_mpi"

struct ranks {
    ARRAY(struct scope) mpi; // those that have started MPI
    uint32_t expected;
    uint32_t reported; // up to their end
    bool is_any_on_own_host;
    struct label shortfall; // "" if all have reported
};

static bool is_of_rank(const struct value *value, const char *name)
{
    return value->scope.rank != SCOPE_ALL && value->scope.kind == PART_WHOLE &&
           strcmp(value->name, name) == 0;
}

static void count_ranks(const struct takings *takings, struct run *run, struct ranks *ranks)
{
    const struct run *pieces = takings->pieces;
    bool is_inside = takings->wrappers > 1;
    uint32_t finished = 0;
    uint32_t wrapped = 0;
    for (size_t i = 0; i < pieces->values.count; i++) {
        const struct value *value = &pieces->values.items[i];
        if (is_of_rank(value, "max_mpi_ranks")) {
            run->is_out_of_memory |= !ARRAY_PUSH(ranks->mpi, value->scope);
            ranks->expected = (uint32_t)fmin(fmax(ranks->expected, value->number), INT32_MAX);
            ranks->is_any_on_own_host |= strcmp(value->scope.host, run->host) == 0;
            finished += run_number(pieces, value->scope, "mpi_finished") >= 1;
        }
        wrapped += is_of_rank(value, "max_wall_seconds");
    }
    ranks->reported = finished;
    if (is_inside) {
        ranks->reported = ranks->mpi.count ? MIN(finished, wrapped) : wrapped;
        ranks->expected = MAX(ranks->expected, takings->wrappers);
    }
    if (ranks->reported < ranks->expected) {
        ranks->shortfall = label_format("%u of %u ranks did not report to their end",
                                        ranks->expected - ranks->reported, ranks->expected);
        bool is_silent =
            ranks->mpi.count < ranks->expected && (!is_inside || wrapped < ranks->expected);
        notes_add(&run->notes, "%s, so sums over ranks are too low or missing%s",
                  ranks->shortfall.text,
                  is_silent ? "; all hosts must see wattif and the spool (WATTIF_SPOOL)" : "");
    }
}

static void warn_of_blindness(const struct takings *takings, const struct ranks *ranks,
                              struct run *run)
{
    if (takings->has_launcher && !takings->is_for_one_host && ranks->mpi.count == 0) {
        notes_add(&run->notes,
                  "no MPI rank reported, so only the launcher and its own children on %s are "
                  "measured; for any others, put wattif inside the launcher",
                  run->host);
    }
}

static void subtract_mpi(struct run *pieces)
{
    for (size_t i = 0, count = pieces->values.count; i < count; i++) {
        struct value value = pieces->values.items[i];
        if (!text_ends_with(value.name, INSIDE_MPI)) {
            continue;
        }
        int length = (int)(strlen(value.name) - strlen(INSIDE_MPI));
        const struct value *all =
            run_find(pieces, value.scope, label_format("%.*s", length, value.name).text);
        if (all && all->source != SOURCE_UNAVAILABLE) {
            struct label name = label_format("%s" OUTSIDE_MPI, all->name);
            const struct value *weaker = all->source > value.source ? all : &value;
            run_put(pieces,
                    (struct value){value.scope, name.text, fmax(all->number - value.number, 0),
                                   weaker->source, weaker->note});
        }
    }
}

// These only tell us how to make the totals.
static bool is_scaffolding(const struct value *value)
{
    static const char *const names[] = {
        "outside_tree",       "mpi_finished",     "max_mpi_ranks",  "max_wall_seconds",
        "mpi_window_seconds", "busy_cpu_seconds", "watched_seconds"};
    for (size_t i = 0; value->scope.kind == PART_WHOLE && i < COUNT_OF(names); i++) {
        if (strcmp(value->name, names[i]) == 0) {
            return true;
        }
    }
    return text_ends_with(value->name, INSIDE_MPI);
}

enum reach { UP_TO_RANK, UP_TO_RUN };

static void add_upwards(struct run *run, struct value value, enum reach reach,
                        const char *shortfall)
{
    bool is_of_a_rank = value.scope.rank != SCOPE_ALL;
    if (value.scope.thread != SCOPE_ALL) {
        run_add(run, value);
        value.scope.thread = SCOPE_ALL;
    }
    if (is_of_a_rank) {
        run_add(run, value);
        value.scope.rank = SCOPE_ALL;
    }
    if (reach == UP_TO_RANK) {
        return;
    }
    if (is_of_a_rank && *shortfall && value.source == SOURCE_MEASURED) {
        value.source = SOURCE_ESTIMATED;
        value.note = shortfall;
    }
    if (*value.scope.host && (value.scope.kind == PART_WHOLE || value.scope.kind == PART_METER)) {
        run_add(run, value);
    }
    value.scope.host = "";
    run_add(run, value);
}

static bool is_energy(const struct value *value)
{
    return value->scope.kind == PART_METER || strcmp(value->name, "energy_joules") == 0;
}

// A launcher's own work is no part of the program's, so its ranks are summed.
// Otherwise the tree of processes counts, and beside it the ranks that ran elsewhere.
static void add_values(const struct takings *takings, const struct ranks *ranks, struct run *run)
{
    const struct run *own = takings->own;
    bool counts_tree = !takings->has_launcher || ranks->mpi.count == 0;
    bool counts_host = counts_tree || ranks->is_any_on_own_host;
    for (size_t i = 0; i < own->values.count; i++) {
        const struct value *value = &own->values.items[i];
        if (!is_scaffolding(value) && (is_energy(value) ? counts_host : counts_tree)) {
            add_upwards(run, *value, UP_TO_RUN, "");
        }
    }
    for (size_t i = 0; i < takings->pieces->values.count; i++) {
        const struct value *value = &takings->pieces->values.items[i];
        if (is_scaffolding(value)) {
            continue;
        }
        bool is_in_tree = counts_tree && value->scope.kind == PART_WHOLE &&
                          strcmp(value->scope.host, run->host) == 0 &&
                          run_number(takings->pieces, value->scope, "outside_tree") == 0 &&
                          run_find(own, scope_of_host(run->host), value->name);
        add_upwards(run, *value, is_in_tree ? UP_TO_RANK : UP_TO_RUN, ranks->shortfall.text);
    }
}

static void add_mpi_figures(const struct takings *takings, const struct ranks *ranks,
                            struct run *run)
{
    double windows = 0;
    double busiest = 0;
    for (size_t i = 0; i < ranks->mpi.count; i++) {
        struct scope rank = ranks->mpi.items[i];
        double window = run_number(takings->pieces, rank, "mpi_window_seconds");
        double outside = window - run_number(takings->pieces, rank, "mpi_seconds");
        if (!isnan(outside)) {
            run_measured(run, rank, "wall_seconds" OUTSIDE_MPI, fmax(outside, 0));
        }
        windows += window;
        busiest = fmax(busiest, outside);
    }
    const struct value *total = run_find(run, WHOLE_RUN, "mpi_seconds");
    if (!total) {
        run_unavailable(run, WHOLE_RUN, "mpi_seconds",
                        takings->has_probe ? "no process started MPI" : "no probe was loaded");
        return;
    }
    double inside = total->number;
    run_measured(run, WHOLE_RUN, "ranks", ranks->expected);
    // Threads can be in MPI side by side, for longer in all than the run took.
    if (!*ranks->shortfall.text && windows > inside) {
        run_measured(run, WHOLE_RUN, "mpi_share", inside / windows);
        run_measured(run, WHOLE_RUN, "mpi_imbalance_share",
                     fmax(busiest * (double)ranks->mpi.count / (windows - inside) - 1, 0));
    }
}

static void copy_rest(const struct run *from, struct run *run)
{
    double shift = from->started_seconds - run->started_seconds;
    for (size_t i = 0; i < from->facts.count; i++) {
        run_set_fact(run, from->facts.items[i].host, from->facts.items[i].key,
                     from->facts.items[i].text);
    }
    for (size_t i = 0; i < from->series.count; i++) {
        const struct run_series *series = &from->series.items[i];
        struct point points[SERIES_MOST_POINTS];
        for (size_t p = 0; p < series->points.count; p++) {
            points[p] = series->points.items[p];
            points[p].seconds += shift;
        }
        run_add_series(run, series->host, series->device, series->name, points,
                       series->points.count);
    }
    for (size_t i = 0; i < from->spans.count; i++) {
        struct span span = from->spans.items[i];
        run_add_span(
            run, (struct span){span.scope, span.start_seconds + shift, span.end_seconds + shift});
    }
    for (size_t i = 0; i < from->notes.lines.count; i++) {
        notes_add(&run->notes, "%s", from->notes.lines.items[i]);
    }
    run->is_out_of_memory |= from->is_out_of_memory;
}

void totals_make(const struct takings *takings, struct run *run)
{
    double wall_seconds = takings->wall_seconds;
    for (size_t i = 0; i < takings->pieces->values.count; i++) {
        const struct value *value = &takings->pieces->values.items[i];
        wall_seconds =
            is_of_rank(value, "max_wall_seconds") ? MAX(wall_seconds, value->number) : wall_seconds;
    }
    run_measured(run, WHOLE_RUN, "wall_seconds", wall_seconds);

    struct ranks ranks = {0};
    count_ranks(takings, run, &ranks);
    warn_of_blindness(takings, &ranks, run);
    subtract_mpi(takings->pieces);
    add_values(takings, &ranks, run);
    add_mpi_figures(takings, &ranks, run);
    copy_rest(takings->own, run);
    copy_rest(takings->pieces, run);
    energy_total_describe(takings->own, takings->pieces, run);
    counters_derive(run);
    if (run->is_out_of_memory) {
        notes_add(&run->notes, "memory ran out, and some measurements were lost");
    }
    free(ranks.mpi.items);
}
