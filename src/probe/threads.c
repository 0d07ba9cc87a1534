// SPDX-License-Identifier: BSD-3-Clause
// Creates, empties and retires the threads' buffers, and keeps their tallies.
#include "probe/threads.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum {
    POLL_GAP_NS = 250,
    // Bounds what a killed rank loses, and how many polls one record can stand for.
    FLUSH_INTERVAL_NS = 100000000,
};

_Thread_local struct thread *this_thread;
atomic_bool threads_are_probed;
uint64_t threads_poll_gap_ticks;
bool threads_are_concurrent;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct thread *newest;
static struct tally retired[CALL_COUNT];
static uint32_t thread_count;
static uint64_t flush_interval_ticks;
static pthread_key_t exit_key;
static bool has_exit_key;

void threads_configure(double ticks_per_ns, bool concurrent)
{
    threads_poll_gap_ticks = (uint64_t)(POLL_GAP_NS * ticks_per_ns);
    flush_interval_ticks = (uint64_t)(FLUSH_INTERVAL_NS * ticks_per_ns);
    threads_are_concurrent = concurrent;
}

static void write_out(struct thread *thread)
{
    size_t count = (size_t)(thread->next - thread->records);
    if (count > 0 && threads_are_traced()) {
        size_t bytes = records_pack(thread->records, count, thread->packed);
        output_block(SPOOL_RECORDS, thread->number, thread->packed, bytes);
    }
    thread->next = thread->records;
    thread->last_poll = NULL;
}

void thread_flush(struct thread *thread)
{
    uint64_t from = clock_ticks();
    write_out(thread);
    uint64_t until = clock_ticks();
    *thread->next++ = (struct spool_record){.kind = RECORD_PAUSE, .time = {from, until}};
    thread->flush_by = until + flush_interval_ticks;
}

void threads_flush_all(void)
{
    pthread_mutex_lock(&lock);
    for (struct thread *thread = newest; thread; thread = thread->older) {
        write_out(thread);
    }
    pthread_mutex_unlock(&lock);
}

void threads_await_visits(void)
{
    pthread_mutex_lock(&lock);
    for (const struct thread *thread = newest; thread; thread = thread->older) {
        while (thread->is_visiting) {
            sched_yield();
        }
    }
    pthread_mutex_unlock(&lock);
}

static void add_tallies(struct tally *sums, const struct thread *thread)
{
    for (size_t call = 0; call < CALL_COUNT; call++) {
        const struct tally *tally = &thread->tallies[call];
        sums[call].visits += tally->visits;
        sums[call].ticks += tally->ticks;
        sums[call].bytes_sent += tally->bytes_sent;
        sums[call].bytes_received += tally->bytes_received;
    }
}

void threads_sum(struct tally sums[CALL_COUNT])
{
    pthread_mutex_lock(&lock);
    memcpy(sums, retired, sizeof retired);
    for (const struct thread *thread = newest; thread; thread = thread->older) {
        add_tallies(sums, thread);
    }
    pthread_mutex_unlock(&lock);
}

static void retire(void *exiting)
{
    struct thread *thread = exiting;
    pthread_mutex_lock(&lock);
    write_out(thread);
    add_tallies(retired, thread);
    struct thread **link = &newest;
    while (*link != thread) {
        link = &(*link)->older;
    }
    *link = thread->older;
    pthread_mutex_unlock(&lock);
    this_thread = NULL;
    free(thread->scratch);
    free(thread);
}

struct thread *thread_create(void)
{
    struct thread *thread = calloc(1, sizeof *thread);
    if (!thread) {
        output_no_memory();
        return NULL;
    }
    thread->next = thread->records;
    thread->flush_by = clock_ticks() + flush_interval_ticks;
    pthread_mutex_lock(&lock);
    has_exit_key = has_exit_key || pthread_key_create(&exit_key, retire) == 0;
    if (has_exit_key) {
        pthread_setspecific(exit_key, thread);
    }
    thread->number = thread_count++;
    thread->older = newest;
    newest = thread;
    pthread_mutex_unlock(&lock);
    this_thread = thread;
    return thread;
}
