// SPDX-License-Identifier: BSD-3-Clause
// Records where visits begin and end, and takes records back from the buffer when there are too
// many. So an MPI call does nothing for regions. The archive's writer pairs the records.
#include "probe/visits.h"

#include <errno.h>
#include <string.h>

#include "base/random.h"
#include "base/text.h"
#include "probe/guest.h"
#include "probe/regions/names.h"
#include "probe/threads.h"
#include "probe/work.h"

enum {
    // Between two calls, so many visits are kept whatever their length.
    EXACT_VISITS = 32,
    EXACT_MARKER_VISITS = 1024,
    // A later one must last this long, or this fraction of the time since the call.
    LONG_NS = 1000000,
    LONG_FRACTION = 16,
    GAP_NS = 1000,
};

static atomic_bool is_open;
static bool measures_work;
static uint64_t long_ticks;
static uint64_t gap_ticks;

// What lies between these two is no part of the program's work.
static void stop_work(void)
{
    if (measures_work) {
        work_end(CALL_COUNT);
    }
}

static void resume_work(void)
{
    if (measures_work) {
        work_begin();
    }
}

// Leaves room for a record of work and a visit's, and for the next call's after them.
static void make_room(struct thread *thread)
{
    if (thread->records + SPOOL_BLOCK_RECORDS - thread->next < 3) {
        stop_work();
        thread_flush(thread);
        resume_work();
    }
}

static void define(struct thread *thread, struct traced_region *region)
{
    uint64_t from = clock_ticks();
    stop_work();
    char name[NAME_MOST_BYTES + 1];
    name_copy(name, sizeof name, region->name);
    region->key = hash_text(0, name) | 1;
    region->is_marker = text_starts_with(name, "TRACER_");
    output_block(SPOOL_REGION, region->key, name, strlen(name));
    thread_paused(thread, from);
    if (thread_is_full(thread)) {
        thread_flush(thread);
    }
    resume_work();
}

static bool is_edge(const struct spool_record *record)
{
    return record->kind == RECORD_VISIT_BEGIN || record->kind == RECORD_VISIT_END;
}

static bool undoes(const struct spool_record *edge, const struct spool_record *earlier)
{
    return is_edge(earlier) && earlier->kind != edge->kind && earlier->code == edge->code &&
           earlier->edge.region == edge->edge.region;
}

static bool is_brief(const struct thread *thread, const struct spool_record *begin,
                     const struct spool_record *end)
{
    uint64_t length = end->edge.ticks - begin->edge.ticks;
    // Time off the CPU must not make a visit that did the work look small.
    bool did_little = !measures_work || end->cpu_us <= begin->cpu_us + end->cpu_us / LONG_FRACTION;
    return did_little &&
           length < MIN(long_ticks, (end->edge.ticks - thread->call.until) / LONG_FRACTION);
}

// Takes back what `edge` shows to be needless, and returns whether `edge` itself is.
static bool thin_out(struct thread *thread, const struct spool_record *edge)
{
    if (thread->next == thread->records) {
        return false;
    }
    struct spool_record *last = thread->next - 1;
    bool is_crowded = thread->visits > EXACT_VISITS;
    // Failed polls share a record only if nothing lies between them.
    bool is_polling = thread->last_poll && thread->last_poll->time.until == thread->call.until;
    if ((is_polling || (is_crowded && edge->kind == RECORD_VISIT_BEGIN)) && undoes(edge, last) &&
        edge->edge.ticks - last->edge.ticks < gap_ticks) {
        thread->next = last;
        return true;
    }
    if (is_crowded && last > thread->records && last->kind == RECORD_VISIT_END && !last->flags &&
        undoes(last, last - 1) && is_brief(thread, last - 1, last)) {
        thread->next = last - 1;
    }
    return false;
}

static void record_edge(struct thread *thread, struct traced_region *region, bool begins)
{
    if (!region->key) {
        define(thread, region);
    }
    make_room(thread);
    if (thread->visits_since != thread->call.until) {
        thread->visits_since = thread->call.until;
        thread->visits = thread->marker_visits = 0;
    }
    struct spool_record edge = {.kind = begins ? RECORD_VISIT_BEGIN : RECORD_VISIT_END,
                                .code = region->depth,
                                .edge = {clock_ticks(), region->key}};
    thread->marker_visits += begins && region->is_marker;
    if (region->is_marker && thread->marker_visits <= EXACT_MARKER_VISITS) {
        // A replay cuts the computing here, so it must know the work on each side.
        edge.flags = FLAG_EXACT;
        stop_work();
        *thread->next++ = edge;
        resume_work();
        return;
    }
    edge.cpu_us = measures_work ? work_so_far_us(thread, edge.edge.ticks) : 0;
    thread->visits += !begins;
    if (!thin_out(thread, &edge)) {
        *thread->next++ = edge;
    }
}

static void trace_region(struct traced_region *region, bool begins)
{
    struct thread *thread = this_thread;
    if (!thread || thread->inside_mpi || !threads_are_traced()) {
        return;
    }
    // Either the thread that finalizes sees this flag, or we see the window closed.
    thread->is_visiting = true;
    if (is_open) {
        int saved_errno = errno;
        record_edge(thread, region, begins);
        errno = saved_errno;
    }
    atomic_store_explicit(&thread->is_visiting, false, memory_order_release);
}

void visits_attach(struct handover *handover)
{
    measures_work = handover->guest->orders.measures_work;
    handover->trace_region = trace_region;
}

void visits_open_window(double ticks_per_ns)
{
    long_ticks = (uint64_t)(LONG_NS * ticks_per_ns);
    gap_ticks = (uint64_t)(GAP_NS * ticks_per_ns);
    is_open = true;
}

void visits_close_window(void)
{
    is_open = false;
    threads_await_visits();
}
