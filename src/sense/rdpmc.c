// SPDX-License-Identifier: BSD-3-Clause
// Reading a thread's own hardware counters without a system call, as perf_event_open(2) describes.
#include "sense/counter_set.h"

// A forked child has neither the pages nor the counters.
static atomic_uint forks;

static void note_fork(void)
{
    forks++;
}

static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, note_fork);
}

void rdpmc_map(struct counters *counters, struct counter *counter)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    counters->forks_at_opening = forks;
    counter->page = perf_map(counter->fd);
    // Without the time, multiplexing would go unnoticed.
    if (counter->page && !(counter->page->cap_user_rdpmc && counter->page->cap_user_time)) {
        rdpmc_unmap(counters, counter);
    }
}

void rdpmc_unmap(const struct counters *counters, struct counter *counter)
{
    if (counter->page && counters->forks_at_opening == forks) {
        perf_unmap(counter->page);
    }
    counter->page = NULL;
}

static uint64_t sign_extended(uint64_t value, unsigned bits)
{
    uint64_t sign = UINT64_C(1) << (bits - 1);
    return ((value & (sign | (sign - 1))) ^ sign) - sign;
}

static uint64_t ns_since_update(const volatile struct perf_event_mmap_page *page)
{
    uint64_t ticks = perf_rdtsc();
    unsigned shift = page->time_shift;
    uint64_t low_ticks = ticks & ((UINT64_C(1) << shift) - 1);
    return page->time_offset + (ticks >> shift) * page->time_mult +
           (low_ticks * page->time_mult >> shift);
}

static bool read_page(const volatile struct perf_event_mmap_page *page, uint64_t *words)
{
    uint32_t lock;
    do {
        lock = page->lock;
        atomic_signal_fence(memory_order_seq_cst);
        uint32_t index = page->index;
        if (!index || !page->cap_user_rdpmc || !page->cap_user_time) {
            return false;
        }
        uint64_t passed_ns = ns_since_update(page);
        words[WORD_COUNT] = page->offset + sign_extended(perf_rdpmc(index - 1), page->pmc_width);
        words[WORD_ENABLED_NS] = page->time_enabled + passed_ns;
        words[WORD_RUNNING_NS] = page->time_running + passed_ns;
        atomic_signal_fence(memory_order_seq_cst);
    } while (page->lock != lock);
    return true;
}

bool rdpmc_read(const struct counters *counters, const struct counter *leader, uint64_t *reading)
{
    if (!leader->page || !pthread_equal(pthread_self(), counters->thread) ||
        counters->forks_at_opening != forks) {
        return false;
    }
    for (const struct counter *member = leader; member; member = member->next_member) {
        if (!member->page || !read_page(member->page, reading + member->word)) {
            return false;
        }
    }
    return true;
}
