// SPDX-License-Identifier: BSD-3-Clause
// CUPTI's records, totalled by name.
#include "probe/cuda/totals.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "probe/regions/names.h"

enum { MOST_KERNEL_NAMES = 4096, MOST_SHOWN_BYTES = 1024 };
#define OTHER_KERNELS "other kernels"

struct activity {
    struct group group;
    enum part_kind kind;
    uint64_t visits;
    uint64_t ns;
    uint64_t bytes;
    const char *part; // in the piece
    char name[];
};

static const char *const total_names[PART_KINDS] = {
    [PART_KERNEL] = "gpu_kernel_seconds",
    [PART_COPY] = "gpu_copy_seconds",
    [PART_WAIT] = "gpu_wait_seconds",
};

static struct activity *find_or_add(struct totals *totals, enum part_kind kind, const char *name)
{
    uint64_t key = hash_text(kind, name);
    for (const uint64_t *place; (place = map_find(&totals->index, key)); key++) {
        struct activity *known = totals->activities.items[*place];
        if (known->kind == kind && strcmp(known->name, name) == 0) {
            return known;
        }
    }
    size_t count = totals->activities.count;
    if (kind == PART_KERNEL && count >= MOST_KERNEL_NAMES && strcmp(name, OTHER_KERNELS) != 0) {
        return find_or_add(totals, kind, OTHER_KERNELS);
    }
    size_t name_size = strlen(name) + 1;
    struct activity *activity = calloc(1, sizeof *activity + name_size);
    if (!activity || !ARRAY_RESERVE(totals->activities, count + 1) ||
        !map_put(&totals->index, key, count)) {
        free(activity);
        return NULL;
    }
    activity->group.id = (uint32_t)count;
    activity->kind = kind;
    memcpy(activity->name, name, name_size);
    totals->activities.items[totals->activities.count++] = activity;
    return activity;
}

static void add_visit(struct totals *totals, enum part_kind kind, const char *name,
                      uint64_t start_ns, uint64_t end_ns, uint64_t bytes)
{
    // CUPTI leaves a time at 0 where it could not take it.
    bool is_timed = start_ns > 0 && end_ns >= start_ns;
    struct activity *activity = is_timed ? find_or_add(totals, kind, name) : NULL;
    if (!activity) {
        totals->lost_records++;
        return;
    }
    activity->visits++;
    activity->ns += end_ns - start_ns;
    activity->bytes += bytes;
    totals->selection.capacity = SELECTION_MOST_SEATS;
    selection_offer(&totals->selection, (struct visit){&activity->group, (int64_t)start_ns,
                                                       (int64_t)(end_ns - start_ns)});
}

static const char *direction_name(uint8_t direction)
{
#define ROW(number, theirs, ours) [number] = (ours),
    static const char *const names[] = {"unknown", COPY_DIRECTIONS(ROW)};
#undef ROW
    return names[direction < COUNT_OF(names) ? direction : 0];
}

// NULL if it is no wait.
static const char *wait_name(const struct call_record *call)
{
#define ROW(interface, number, name, variant) {RECORD_##interface##_CALL, number, #name},
    static const struct {
        uint32_t kind;
        uint32_t function;
        const char *name;
    } waits[] = {WAITING_CALLS(ROW) WAITING_CALLS_SINCE_CUDA_13(ROW)};
#undef ROW
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        if (waits[i].function == call->function && waits[i].kind == call->kind) {
            return waits[i].name;
        }
    }
    return NULL;
}

static void count_wait(struct totals *totals, struct call_record *wait)
{
    if (wait->kind) {
        add_visit(totals, PART_WAIT, wait_name(wait), wait->start_ns, wait->end_ns, 0);
        wait->kind = 0;
    }
}

static bool was_made_by(const struct call_record *inner, const struct call_record *outer)
{
    return inner->kind == RECORD_DRIVER_CALL && outer->kind == RECORD_RUNTIME_CALL &&
           inner->thread == outer->thread && inner->start_ns >= outer->start_ns &&
           inner->end_ns <= outer->end_ns;
}

// The runtime waits by calling the driver, and both records may come, in either order.
static void add_wait(struct totals *totals, const struct call_record *wait)
{
    for (size_t i = 0; i < RECENT_WAITS; i++) {
        struct call_record *recent = &totals->recent_waits[i];
        if (was_made_by(wait, recent)) {
            return;
        }
        if (was_made_by(recent, wait)) {
            recent->kind = 0;
        }
    }
    struct call_record *oldest = &totals->recent_waits[totals->wait_count++ % RECENT_WAITS];
    count_wait(totals, oldest);
    *oldest = *wait;
}

void totals_add_record(struct totals *totals, const void *record)
{
    uint32_t kind = *(const uint32_t *)record;
    if (kind == RECORD_KERNEL) {
        const struct kernel_record *kernel = record;
        add_visit(totals, PART_KERNEL, name_or_default(kernel->name), kernel->start_ns,
                  kernel->end_ns, 0);
    } else if (kind == RECORD_COPY || kind == RECORD_PEER_COPY) {
        const struct copy_record *copy = record;
        add_visit(totals, PART_COPY, direction_name(copy->direction), copy->start_ns, copy->end_ns,
                  copy->bytes);
    } else if ((kind == RECORD_RUNTIME_CALL || kind == RECORD_DRIVER_CALL) && wait_name(record)) {
        add_wait(totals, record);
    }
}

static void add_value(const struct totals *totals, struct run *piece, struct scope scope,
                      const char *name, double number)
{
    bool is_short = totals->lost_records > 0;
    run_add(piece,
            (struct value){scope, name, number, is_short ? SOURCE_ESTIMATED : SOURCE_MEASURED,
                           is_short ? "too low, since records were lost" : ""});
}

static void report_activity(const struct totals *totals, struct activity *activity,
                            struct run *piece, struct scope whole)
{
    char *demangled = name_demangled(activity->name);
    char shown[MOST_SHOWN_BYTES];
    name_copy(shown, sizeof shown, demangled ? demangled : activity->name);
    free(demangled);
    activity->part = run_text(piece, shown);
    struct scope scope = scope_part(whole, activity->kind, activity->part);
    add_value(totals, piece, scope, "visits", (double)activity->visits);
    add_value(totals, piece, scope, "wall_seconds", (double)activity->ns / 1e9);
    if (activity->kind == PART_COPY) {
        add_value(totals, piece, scope, "bytes", (double)activity->bytes);
    }
}

void totals_report(struct totals *totals, struct run *piece, struct scope scope,
                   double epoch_seconds, uint64_t epoch_ns)
{
    for (size_t i = 0; i < RECENT_WAITS; i++) {
        count_wait(totals, &totals->recent_waits[i]);
    }
    uint64_t ns[PART_KINDS] = {0};
    for (size_t i = 0; i < totals->activities.count; i++) {
        struct activity *activity = totals->activities.items[i];
        report_activity(totals, activity, piece, scope);
        ns[activity->kind] += activity->ns;
    }
    for (enum part_kind kind = 0; kind < PART_KINDS; kind++) {
        if (total_names[kind]) {
            add_value(totals, piece, scope, total_names[kind], (double)ns[kind] / 1e9);
        }
    }
    for (uint32_t i = 0; i < totals->selection.count; i++) {
        struct visit visit = totals->selection.visits[i];
        const struct activity *activity = totals->activities.items[visit.group->id];
        double start = epoch_seconds + (double)(visit.start - (int64_t)epoch_ns) / 1e9;
        run_add_span(piece, (struct span){scope_part(scope, activity->kind, activity->part), start,
                                          start + (double)visit.length / 1e9});
    }
    if (totals->lost_records > 0) {
        notes_add(&piece->notes, "CUPTI lost %" PRIu64 " records, so the GPU's totals are too low",
                  totals->lost_records);
    }
}

void totals_report_unavailable(struct run *piece, struct scope scope, const char *reason)
{
    for (enum part_kind kind = 0; kind < PART_KINDS; kind++) {
        if (total_names[kind]) {
            run_unavailable(piece, scope, total_names[kind], reason);
        }
    }
    notes_add(&piece->notes, "CUDA kernels were not recorded: %s", reason);
}
