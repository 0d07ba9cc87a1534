// SPDX-License-Identifier: BSD-3-Clause
// The inside of open counters.
#ifndef WATTIF_SENSE_COUNTER_SET_H
#define WATTIF_SENSE_COUNTER_SET_H

#include <pthread.h>
#include <stdatomic.h>

#include "sense/blocks.h"
#include "sense/counters.h"
#include "sense/event_list.h"

// A reading has these words for each code that counts, however the codes are grouped.
enum { WORD_COUNT, WORD_ENABLED_NS, WORD_RUNNING_NS, WORDS_PER_CODE };

// There is one for each code of the event list.
struct counter {
    const char *_Atomic why_unavailable; // NULL while it counts
    int fd;                              // -1 if it has none
    uint64_t id;
    size_t word;                       // its first in a reading
    size_t group_size;                 // 0 unless it leads one
    struct counter *next_member;       // of its group
    struct perf_event_mmap_page *page; // for rdpmc, or NULL
    bool is_from_rusage;
    const struct block_count *blocks; // the opening thread's, if that is what it counts
};

struct counters {
    const struct event_list *events;
    struct counting counting;
    size_t width;
    pthread_t thread; // that opened them
    pid_t thread_id;
    unsigned forks_at_opening;
    uint64_t block_threads_at_opening;
    uint64_t switches_at_opening;
    _Atomic uint64_t switches; // as last seen, for when the thread has gone
    size_t count;
    struct counter each[];
};

// Gives the counter a page if the kernel lets its thread use rdpmc.
void rdpmc_map(struct counters *counters, struct counter *counter);
void rdpmc_unmap(const struct counters *counters, struct counter *counter);
// Reads a group with no system call. False if that cannot be done just now, or by this thread.
bool rdpmc_read(const struct counters *counters, const struct counter *leader, uint64_t *reading);

// The context switches of what is counted, since some time before its opening. They need no
// privilege this way, but a child's are known only once it has been waited for.
uint64_t switches_so_far(struct counters *counters);

#endif
