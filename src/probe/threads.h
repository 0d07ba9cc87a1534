// SPDX-License-Identifier: BSD-3-Clause
// Each thread's tallies and buffer of records. This is the hot path: it takes no lock and allocates
// nothing.
#ifndef WATTIF_PROBE_THREADS_H
#define WATTIF_PROBE_THREADS_H

#include <pthread.h>

#include "probe/calls.h"
#include "probe/clock.h"
#include "probe/output.h"
#include "record/packing.h"

// There are so many that the compiler would give up inlining.
#define IN_EVERY_WRAPPER __attribute__((always_inline)) static inline

// The use of one function.
struct tally {
    uint64_t visits;
    uint64_t ticks;
    uint64_t bytes_sent;
    uint64_t bytes_received;
};

struct thread {
    struct spool_record *next;      // never the end between calls
    struct spool_record *last_poll; // the latest failed poll, while it is in the buffer
    struct spool_interval call;     // the current call, once it has returned
    uint16_t function;              // of the current call, likewise
    uint64_t flush_by;              // in ticks
    bool inside_mpi;
    uint32_t number;
    struct thread *older;

    // The requests that the current call may complete; see requests.c.
    int watched_count;
    size_t scratch_bytes;
    void *scratch;

    // The readings at the end of the latest call; see work.c.
    struct spool_work work_began;
    uint64_t work_began_ns;
    bool has_just_polled;
    // The CPU time since then, as last read.
    uint64_t worked_ns;
    uint64_t worked_at; // in ticks

    // Visits to regions since the call that ended at `visits_since`; see visits.c.
    atomic_bool is_visiting;
    uint64_t visits_since;
    uint64_t visits;
    uint64_t marker_visits;

    struct tally tallies[CALL_COUNT];
    struct spool_record records[SPOOL_BLOCK_RECORDS];
    uint8_t packed[PACKED_BLOCK_BYTES];
};

extern _Thread_local struct thread *this_thread;
extern atomic_bool threads_are_probed; // from MPI_Init to MPI_Finalize
extern uint64_t threads_poll_gap_ticks;
extern bool threads_are_concurrent; // MPI_THREAD_MULTIPLE

void threads_configure(double ticks_per_ns, bool concurrent);
// No other thread may be inside MPI.
void threads_flush_all(void);
// Returns once no thread is recording a visit.
void threads_await_visits(void);
// Of all threads, living or not.
void threads_sum(struct tally sums[CALL_COUNT]);

struct thread *thread_create(void);
void thread_flush(struct thread *thread);

// Without a trace, records go nowhere, and what serves only them may be left out.
static inline bool threads_are_traced(void)
{
    return atomic_load_explicit(&output_is_open, memory_order_relaxed);
}

// The caller's buffer, or NULL if this call is not to be recorded: the probe is off, or MPI itself
// is the caller.
IN_EVERY_WRAPPER struct thread *thread_enter(bool starts_mpi)
{
    if (!starts_mpi && !atomic_load_explicit(&threads_are_probed, memory_order_relaxed)) {
        return NULL;
    }
    struct thread *thread = this_thread ? this_thread : thread_create();
    if (!thread || thread->inside_mpi) {
        return NULL;
    }
    thread->inside_mpi = true;
    return thread;
}

IN_EVERY_WRAPPER void thread_called(struct thread *thread, uint16_t call, uint64_t from,
                                    uint64_t until)
{
    thread->call = (struct spool_interval){from, until};
    thread->function = call;
    thread->tallies[call].visits++;
    thread->tallies[call].ticks += until - from;
    *thread->next++ =
        (struct spool_record){.kind = RECORD_CALL, .code = call, .time = {from, until}};
}

// These follow thread_called.
static inline void thread_sent(struct thread *thread, uint64_t bytes)
{
    thread->tallies[thread->function].bytes_sent += bytes;
}

static inline void thread_received(struct thread *thread, uint64_t bytes)
{
    thread->tallies[thread->function].bytes_received += bytes;
}

static inline bool thread_is_full(const struct thread *thread)
{
    return thread->next == thread->records + SPOOL_BLOCK_RECORDS;
}

// The place of one more record. Filling it there is faster than copying one that has just been
// built, whose narrow stores the processor cannot forward to a wide load.
static inline struct spool_record *thread_append(struct thread *thread)
{
    if (thread_is_full(thread)) {
        thread_flush(thread);
    }
    return thread->next++;
}

// The time since `from` was the probe's, and not the program's.
static inline void thread_paused(struct thread *thread, uint64_t from)
{
    struct spool_record *pause = thread_append(thread);
    *pause = (struct spool_record){.kind = RECORD_PAUSE, .time = {from, clock_ticks()}};
}

static inline void thread_unmodelled(struct thread *thread)
{
    *thread_append(thread) = (struct spool_record){.kind = RECORD_UNMODELLED};
}

// Follows thread_called, and returns `succeeded`. A failed poll on the heels of another joins it,
// so that a spin loop takes one record.
static inline bool thread_polled(struct thread *thread, bool succeeded)
{
    if (succeeded) {
        return true;
    }
    struct spool_record *poll = thread->next - 1;
    struct spool_record *run = thread->last_poll;
    if (run && run + 1 == poll && poll->time.from - run->time.until < threads_poll_gap_ticks) {
        run->time.until = poll->time.until;
        run->polls++;
        thread->next = poll;
    } else {
        poll->polls = 1;
        thread->last_poll = poll;
    }
    return false;
}

IN_EVERY_WRAPPER void thread_leave(struct thread *thread)
{
    if (!threads_are_traced()) {
        thread->next = thread->records;
    } else if (thread_is_full(thread) || thread->call.until > thread->flush_by) {
        thread_flush(thread);
    }
    thread->inside_mpi = false;
}

// These guard the probe's tables, and cost nothing where MPI allows one caller at a time.
static inline void threads_lock(pthread_mutex_t *lock)
{
    if (threads_are_concurrent) {
        pthread_mutex_lock(lock);
    }
}

static inline void threads_unlock(pthread_mutex_t *lock)
{
    if (threads_are_concurrent) {
        pthread_mutex_unlock(lock);
    }
}

#endif
