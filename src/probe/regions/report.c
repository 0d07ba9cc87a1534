// SPDX-License-Identifier: BSD-3-Clause
// Turns tracks into the values, spans and warnings of a piece.
#include "probe/regions/report.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/host.h"
#include "probe/guest.h"
#include "probe/regions/symbols.h"

enum { MOST_REPORTED_FUNCTIONS = 1000 };

// A node as it was at one moment.
struct row {
    const struct node *node;
    int64_t ticks;
    int64_t inner_ticks;
    int64_t open_ticks; // of the visit under way, if there is one
    bool is_shown;
    const char *path;
    struct group group;
};

struct report {
    struct run *piece;
    double seconds_per_tick;
    int64_t now_ticks;
    double now_seconds;
    const struct track *track;
    struct scope scope;
    ARRAY(struct row) rows; // by node id
};

static struct row *parent_of(const struct report *report, const struct row *row)
{
    return &report->rows.items[row->node->parent->group.id];
}

static bool take_rows(struct report *report)
{
    report->rows.count = 0;
    for (struct node *node = report->track->root; node; node = LOAD(node->next_made)) {
        struct row row = {node, LOAD(node->ticks), .path = "", .group.id = node->group.id};
        if (row.ticks < 0) {
            int64_t start = LOAD(node->start_ticks);
            int64_t now = (int64_t)clock_ticks();
            row.ticks = MAX(row.ticks + now, 0);
            row.open_ticks = MAX(now - start, 1);
        }
        if (!ARRAY_PUSH(report->rows, row)) {
            return false;
        }
    }
    return true;
}

static int longest_first(const void *a, const void *b)
{
    return (*(const int64_t *)a < *(const int64_t *)b) -
           (*(const int64_t *)a > *(const int64_t *)b);
}

// Functions must take longer than this to be shown.
static int64_t cutoff_ticks(struct report *report)
{
    ARRAY(int64_t) times = {0};
    for (size_t i = 0; i < report->rows.count; i++) {
        const struct row *row = &report->rows.items[i];
        if (row->node->key.kind == NODE_FUNCTION && !ARRAY_PUSH(times, row->ticks)) {
            break;
        }
    }
    int64_t cutoff = -1;
    if (times.count > MOST_REPORTED_FUNCTIONS) {
        qsort(times.items, times.count, sizeof *times.items, longest_first);
        cutoff = times.items[MOST_REPORTED_FUNCTIONS];
        notes_add(&report->piece->notes,
                  "only the %d longest call paths of a thread are kept; the others count as "
                  "their callers' own time",
                  MOST_REPORTED_FUNCTIONS);
    }
    free(times.items);
    return cutoff;
}

static void choose_rows(struct report *report)
{
    int64_t cutoff = cutoff_ticks(report);
    ARRAY(uintptr_t) functions = {0};
    for (size_t i = report->rows.count; i-- > 1;) {
        struct row *row = &report->rows.items[i];
        bool is_function = row->node->key.kind == NODE_FUNCTION;
        row->is_shown |= LOAD(row->node->visits) > 0 && (!is_function || row->ticks > cutoff);
        if (row->is_shown) {
            parent_of(report, row)->is_shown = true;
            parent_of(report, row)->inner_ticks += row->ticks;
            if (is_function && !ARRAY_PUSH(functions, row->node->key.function)) {
                report->piece->is_out_of_memory = true;
            }
        }
    }
    symbols_learn(functions.items, functions.count);
    free(functions.items);
}

static const char *path_of(const struct report *report, const struct row *row)
{
    const struct node_key *key = &row->node->key;
    const char *known = key->name ? key->name : symbols_name(key->function);
    char name[NAME_MOST_BYTES + 1];
    name_copy(name, sizeof name, known ? known : label_format("0x%" PRIxPTR, key->function).text);
    const char *outer = parent_of(report, row)->path;
    char *path = text_format("%s%s%s", outer, *outer ? "/" : "", name);
    const char *kept = run_text(report->piece, path ? path : name);
    free(path);
    return kept;
}

static void add(const struct report *report, struct scope scope, const char *name, double number)
{
    run_add(report->piece, (struct value){scope, name, number, SOURCE_MEASURED, ""});
}

// Another thread's counters are not ours to read: it may close them at any moment.
static void add_counts(const struct report *report, const struct node *node, struct scope scope)
{
    const struct track *track = report->track;
    uint64_t *counts = calloc(track->width + 1, sizeof *counts);
    if (!counts) {
        report->piece->is_out_of_memory = true;
        return;
    }
    int64_t ticks = LOAD(node->ticks);
    memcpy(counts, node->counts, track->width * sizeof *counts);
    atomic_thread_fence(memory_order_acquire);
    bool is_whole = ticks >= 0 && ticks == LOAD(node->ticks) && !LOAD(node->lacks_counts);

    struct run counted = {0};
    counters_report(track->counters, counts, &counted, scope, "");
    for (size_t i = 0; i < counted.values.count; i++) {
        struct value value = counted.values.items[i];
        if (is_whole || value.source == SOURCE_UNAVAILABLE) {
            run_add(report->piece, value);
        } else {
            run_unavailable(report->piece, scope, value.name, "a visit had not ended");
        }
    }
    run_clear(&counted);
    free(counts);
}

static void add_region(const struct report *report, const struct row *row)
{
    struct scope scope = scope_part(report->scope, PART_REGION, row->path);
    int64_t longest = LOAD(row->node->longest_ticks);
    double tick = report->seconds_per_tick;
    add(report, scope, "visits", (double)LOAD(row->node->visits));
    add(report, scope, "wall_seconds", (double)row->ticks * tick);
    add(report, scope, "self_seconds", (double)MAX(row->ticks - row->inner_ticks, 0) * tick);
    add(report, scope, "max_visit_seconds", (double)MAX(longest, row->open_ticks) * tick);
    if (report->track->counters) {
        add_counts(report, row->node, scope);
    }
    if (row->open_ticks > 0 && row->node->key.kind == NODE_REGION) {
        notes_add(&report->piece->notes,
                  "a thread was still in a region at the end; the visit counts until then");
    }
}

static bool is_among(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = strstr(list, name); at; at = strstr(at + 1, name)) {
        if ((at == list || at[-1] == ',') && (at[length] == ',' || at[length] == '\0')) {
            return true;
        }
    }
    return false;
}

static bool is_event(const char *name)
{
    const struct event_list *events = guest_events();
    for (size_t i = 0; events && i < events_count(events); i++) {
        if (strcmp(events_name(events, i), name) == 0) {
            return true;
        }
    }
    return false;
}

// It must not be summed into one of our own values.
static void add_metric(const struct report *report, const struct row *row)
{
    static const char ours[] = "visits,wall_seconds,self_seconds,max_visit_seconds,cpu_seconds,"
                               "user_seconds,system_seconds,max_rss_bytes,energy_joules,"
                               "mean_power_watts,hosts,ranks,max_wall_seconds,busy_cpu_seconds,"
                               "watched_seconds,outside_tree,"
                               "gpu_kernel_seconds,gpu_copy_seconds,gpu_wait_seconds";
    char prefixed[sizeof "own_" + NAME_MOST_BYTES] = "own_";
    char *name = prefixed + strlen(prefixed);
    name_copy(name, NAME_MOST_BYTES + 1, row->node->key.name);
    bool is_taken = is_among(ours, name) || is_event(name) || strstr(name, "mpi_") ||
                    text_ends_with(name, "_mpi");
    const char *path = parent_of(report, row)->path;
    add(report, *path ? scope_part(report->scope, PART_REGION, path) : report->scope,
        is_taken ? prefixed : name, LOAD(row->node->amount));
}

static bool copy_selection(const struct track *track, struct selection *copy)
{
    for (int attempt = 0; attempt < 100; attempt++) {
        uint32_t version = LOAD(track->selection_version);
        *copy = track->selection;
        atomic_thread_fence(memory_order_acquire);
        if (version % 2 == 0 && version == LOAD(track->selection_version)) {
            return true;
        }
    }
    return false;
}

static void add_spans(const struct report *report, uint32_t seats)
{
    struct selection *selections = calloc(2, sizeof *selections);
    if (!selections) {
        return;
    }
    struct selection *chosen = &selections[0];
    struct selection *finished = &selections[1];
    chosen->capacity = seats;
    uint32_t count = copy_selection(report->track, finished) ? finished->count : 0;
    struct row *rows = report->rows.items;
    for (uint32_t i = 0; i < count; i++) {
        struct visit visit = finished->visits[i];
        uint32_t id = visit.group->id;
        if (id < report->rows.count && rows[id].is_shown) {
            selection_offer(chosen, (struct visit){&rows[id].group, visit.start, visit.length});
        }
    }
    for (size_t i = 1; i < report->rows.count; i++) {
        if (rows[i].is_shown && rows[i].open_ticks > 0) {
            selection_offer(chosen, (struct visit){&rows[i].group, LOAD(rows[i].node->start_ticks),
                                                   rows[i].open_ticks});
        }
    }
    for (uint32_t i = 0; i < chosen->count; i++) {
        struct visit visit = chosen->visits[i];
        double start = report->now_seconds +
                       (double)(visit.start - report->now_ticks) * report->seconds_per_tick;
        run_add_span(
            report->piece,
            (struct span){scope_part(report->scope, PART_REGION, rows[visit.group->id].path), start,
                          start + (double)visit.length * report->seconds_per_tick});
    }
    free(selections);
}

static void add_track(struct report *report, uint32_t seats)
{
    if (!take_rows(report) || report->rows.count == 0) {
        report->piece->is_out_of_memory = true;
        return;
    }
    choose_rows(report);
    for (size_t i = 1; i < report->rows.count; i++) {
        struct row *row = &report->rows.items[i];
        if (row->is_shown && row->node->key.kind == NODE_METRIC) {
            add_metric(report, row);
        } else if (row->is_shown) {
            row->path = path_of(report, row);
            add_region(report, row);
        }
    }
    add_spans(report, seats);
    mistakes_report(&report->track->mistakes, &report->piece->notes);
}

void report_tracks(struct run *piece, struct track *first, struct spool_reading start)
{
    struct spool_reading now = clock_reading();
    struct report report = {
        .piece = piece,
        .seconds_per_tick = (double)(now.steady_ns - start.steady_ns) / 1e9 /
                            (double)MAX(now.ticks - start.ticks, 1),
        .now_ticks = (int64_t)now.ticks,
        .now_seconds = host_date_seconds(),
        .scope = scope_of_rank(guest_get()->host.text, guest_get()->rank),
    };
    uint32_t tracks_left = 0;
    for (const struct track *track = first; track; track = track->next) {
        tracks_left++;
    }
    // Threads share the seats equally, and pass on those that they do not need.
    size_t most_spans = piece->spans.count + SELECTION_MOST_SEATS;
    for (report.track = first; report.track; report.track = report.track->next, tracks_left--) {
        report.scope.thread = report.track->thread;
        add_track(&report, (uint32_t)(most_spans - piece->spans.count) / MAX(tracks_left, 1));
    }
    free(report.rows.items);
}
