// SPDX-License-Identifier: BSD-3-Clause
// Reads a thread's CPU time and counter between its MPI calls, and tells work from polling.
#include "probe/work.h"

#include <stdio.h>

#include "probe/guest.h"

// Less CPU time between two polls is the loop around them. So is a nap: a short time on the CPU
// with a longer one off it.
enum { SPIN_NS = 1000, NAP_NS = 50000 };
// For so long the wall clock stands in for the CPU's, which takes a system call to read. The
// shortest sleep takes longer.
enum { UNREAD_NS = 20000 };

static const struct handover *host;
static bool has_counter;
static struct spool_work cost; // of measuring nothing
static uint64_t others_at_opening_ns;
static double ns_per_tick;

void work_attach(const struct handover *handover)
{
    host = handover;
    has_counter = *host->guest->orders.trace_event.text;
}

static uint64_t read_counter(bool is_last)
{
    struct count count = host->read_work_counter(is_last);
    if (count.source == SOURCE_MEASURED) {
        return (uint64_t)count.number;
    }
    char reason[sizeof output_header.reason];
    snprintf(reason, sizeof reason, "could not count %.40s: %s",
             host->guest->orders.trace_event.text, count.note.text);
    output_close(SPOOL_STOPPED, reason);
    return 0;
}

// The CPU time lies innermost, since a counter may take a system call to read.
static struct spool_work read_at_beginning(void)
{
    uint64_t count = has_counter ? read_counter(false) : 0;
    return (struct spool_work){clock_ns(CLOCK_THREAD_CPUTIME_ID), count};
}

static struct spool_work read_at_end(void)
{
    uint64_t cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    return (struct spool_work){cpu_ns, has_counter ? read_counter(false) : 0};
}

static uint64_t excess(uint64_t amount, uint64_t over)
{
    return amount > over ? amount - over : 0;
}

static struct spool_work work_since(struct spool_work from)
{
    struct spool_work until = read_at_end();
    return (struct spool_work){excess(until.cpu_ns, from.cpu_ns + cost.cpu_ns),
                               excess(until.count, from.count + cost.count)};
}

static struct spool_work least_cost(void)
{
    struct spool_work least = {UINT64_MAX, UINT64_MAX};
    for (int attempt = 0; attempt < 64; attempt++) {
        struct spool_work tried = work_since(read_at_beginning());
        least = (struct spool_work){MIN(least.cpu_ns, tried.cpu_ns), MIN(least.count, tried.count)};
    }
    return least;
}

static uint64_t other_threads_ns(void)
{
    uint64_t own_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
    return excess(clock_ns(CLOCK_PROCESS_CPUTIME_ID), own_ns);
}

void work_open_window(double ticks_per_ns)
{
    if (host) {
        ns_per_tick = 1 / ticks_per_ns;
        cost = least_cost();
        others_at_opening_ns = other_threads_ns();
        // A record of work between two polls is what keeps them apart.
        threads_poll_gap_ticks = UINT64_MAX;
    }
}

void work_close_window(void)
{
    if (!host) {
        return;
    }
    output_header.other_threads_cpu_ns = excess(other_threads_ns(), others_at_opening_ns);
    if (has_counter) {
        read_counter(true);
    }
}

static bool is_poll(enum call call)
{
    return call == CALL_Test || call == CALL_Testany || call == CALL_Testsome ||
           call == CALL_Testall || call == CALL_Iprobe || call == CALL_Improbe ||
           call == CALL_Request_get_status || call == CALL_Win_test || call == CALL_Parrived;
}

static bool is_waiting(const struct thread *thread, uint64_t cpu_ns)
{
    if (cpu_ns < SPIN_NS) {
        return true;
    }
    // A nap adds next to nothing to a counter, and being preempted must not take from it.
    return !has_counter && cpu_ns < NAP_NS &&
           clock_ns(CLOCK_MONOTONIC) - thread->work_began_ns > 2 * cpu_ns + NAP_NS / 2;
}

void work_end(enum call next)
{
    struct thread *thread = threads_are_traced() ? thread_enter(false) : NULL;
    if (!thread) {
        return;
    }
    struct spool_work work = work_since(thread->work_began);
    if (!thread->has_just_polled || !is_poll(next) || !is_waiting(thread, work.cpu_ns)) {
        *thread->next++ = (struct spool_record){.kind = RECORD_WORK, .work = work};
        if (thread_is_full(thread)) {
            thread_flush(thread);
        }
    }
    thread->inside_mpi = false;
}

void work_begin(void)
{
    struct thread *thread = this_thread;
    if (thread && !thread->inside_mpi && threads_are_traced()) {
        thread->has_just_polled = thread->last_poll && thread->last_poll + 1 == thread->next;
        thread->work_began_ns = thread->has_just_polled ? clock_ns(CLOCK_MONOTONIC) : 0;
        thread->worked_ns = 0;
        thread->worked_at = clock_ticks();
        thread->work_began = read_at_beginning();
    }
}

uint32_t work_so_far_us(struct thread *thread, uint64_t ticks)
{
    uint64_t unread_ns = (uint64_t)((double)excess(ticks, thread->worked_at) * ns_per_tick);
    if (unread_ns > UNREAD_NS) {
        thread->worked_ns = excess(clock_ns(CLOCK_THREAD_CPUTIME_ID), thread->work_began.cpu_ns);
        thread->work_began.cpu_ns += cost.cpu_ns; // the reading is no work of the program's
        thread->worked_at = ticks;
        unread_ns = 0;
    }
    return (uint32_t)MIN((thread->worked_ns + unread_ns) / 1000, UINT32_MAX);
}
