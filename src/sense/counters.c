// SPDX-License-Identifier: BSD-3-Clause
// Opening, grouping and reading counters.
#include "sense/counters.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "sense/counter_set.h"

static struct code code_of(const struct counters *counters, const struct counter *counter)
{
    return counters->events->codes.items[counter - counters->each];
}

// Gives 0 or an errno.
static int open_counter(struct counters *counters, struct counter *counter, struct counter *leader)
{
    enum counted target = counters->counting.target;
    struct perf_event_attr attributes = code_attributes(code_of(counters, counter), !leader);
    attributes.inherit = target != COUNT_THREAD;
    attributes.enable_on_exec = target == COUNT_CHILD;
    if (attributes.inherit) {
        attributes.read_format &= ~(uint64_t)PERF_FORMAT_GROUP; // old kernels refuse the two
    }
    int fd = perf_open(&attributes, target == COUNT_CHILD ? counters->counting.child : 0,
                       leader ? leader->fd : -1);
    if (fd < 0) {
        return -fd;
    }
    counter->fd = fd;
    counter->id = perf_id(fd);
    (leader ? leader : counter)->group_size++;
    for (; leader && leader != counter; leader = leader->next_member) {
        leader->next_member = leader->next_member ? leader->next_member : counter;
    }
    return 0;
}

static void close_counter(const struct counters *counters, struct counter *counter)
{
    rdpmc_unmap(counters, counter);
    // The program may have closed it, and have a file of its own under that number by now.
    if (counter->fd >= 0 && perf_id(counter->fd) == counter->id) {
        perf_close(counter->fd);
    }
    counter->fd = -1;
    counter->group_size = 0;
    counter->next_member = NULL;
}

static void open_alone(struct counters *counters, struct counter *counter)
{
    struct code code = code_of(counters, counter);
    int error = open_counter(counters, counter, NULL);
    if (error && code.type == PERF_TYPE_SOFTWARE && code.config == PERF_COUNT_SW_CONTEXT_SWITCHES) {
        counter->is_from_rusage = true;
        counters->switches_at_opening = switches_so_far(counters);
    } else if (error) {
        counter->why_unavailable = code_refusal(code, error);
    }
}

static void open_blocks(struct counters *counters, struct counter *counter)
{
    if (counters->counting.target == COUNT_CHILD) {
        counter->why_unavailable = "only the process itself can count its blocks";
        return;
    }
    counter->blocks = wattif_block_count_1();
    counters->block_threads_at_opening = blocks_threads();
}

static uint64_t read_blocks(const struct counters *counters, const struct counter *counter)
{
    bool has_others = counters->counting.target == COUNT_PROCESS;
    return counter->blocks->blocks +
           (has_others ? blocks_after(counters->block_threads_at_opening) : 0);
}

// The leader of the latest group that has room for it, or NULL.
static struct counter *leader_for(struct counters *counters, struct counter *counter)
{
    uint32_t pmu = code_pmu(code_of(counters, counter));
    for (struct counter *other = counter; other-- > counters->each;) {
        if (other->group_size && code_pmu(code_of(counters, other)) == pmu) {
            return other->group_size < GROUP_MOST ? other : NULL;
        }
    }
    return NULL;
}

static bool is_running(const struct counter *leader)
{
    uint64_t words[READ_COUNTS + GROUP_MOST];
    return perf_read(leader->fd, words, READ_COUNTS + leader->group_size) && words[READ_RUNNING_NS];
}

static void enable(struct counter *leader)
{
    if (leader->group_size && !perf_enable(leader->fd)) {
        for (struct counter *member = leader; member; member = member->next_member) {
            member->why_unavailable = "the kernel would not start the counter";
        }
    }
}

// The kernel accepts a group that would fit an idle PMU, but runs it only when all of it fits
// beside the watchdog and other users, which may be never. Its members can then take turns alone.
static void start_group(struct counters *counters, struct counter *leader)
{
    enable(leader);
    if (leader->group_size < 2 || !code_needs_counter(code_of(counters, leader)) ||
        is_running(leader)) {
        return;
    }
    for (struct counter *member = leader, *next; member; member = next) {
        next = member->next_member;
        close_counter(counters, member);
        open_alone(counters, member);
        enable(member);
    }
}

static void open_all(struct counters *counters)
{
    // A group is read in one call. Inherited ones are not made: reading them fails now and then
    // while threads come and go.
    bool is_thread = counters->counting.target == COUNT_THREAD;
    struct counter *end = counters->each + counters->count;
    for (struct counter *counter = counters->each; counter < end; counter++) {
        counter->fd = -1;
        if (code_of(counters, counter).type == CODE_BLOCKS) {
            open_blocks(counters, counter);
            continue;
        }
        if (counters->counting.why_no_hardware && code_needs_counter(code_of(counters, counter))) {
            counter->why_unavailable = counters->counting.why_no_hardware;
            continue;
        }
        struct counter *leader = is_thread ? leader_for(counters, counter) : NULL;
        if (!leader || open_counter(counters, counter, leader) != 0) {
            open_alone(counters, counter);
        }
    }
    for (struct counter *counter = counters->each; counter < end; counter++) {
        if (counters->counting.target != COUNT_CHILD) {
            start_group(counters, counter);
        }
        if (is_thread && counter->fd >= 0 && code_needs_counter(code_of(counters, counter))) {
            rdpmc_map(counters, counter);
        }
        if (counter->fd >= 0 || counter->is_from_rusage || counter->blocks) {
            counter->word = counters->width;
            counters->width += WORDS_PER_CODE;
        }
    }
}

struct counters *counters_open(const struct event_list *events, struct counting counting)
{
    size_t count = events->codes.count;
    struct counters *counters = calloc(1, sizeof *counters + count * sizeof *counters->each);
    if (!counters) {
        return NULL;
    }
    int saved_errno = errno;
    counters->events = events;
    counters->counting = counting;
    counters->thread = pthread_self();
    counters->thread_id = (pid_t)syscall(SYS_gettid);
    counters->count = count;
    open_all(counters);
    errno = saved_errno;
    return counters;
}

void counters_stop(struct counters *counters)
{
    int saved_errno = errno;
    for (size_t i = 0; i < counters->count; i++) {
        close_counter(counters, &counters->each[i]);
    }
    errno = saved_errno;
}

void counters_close(struct counters *counters)
{
    if (counters) {
        counters_stop(counters);
        free(counters);
    }
}

size_t counters_width(const struct counters *counters)
{
    return counters->width;
}

static bool read_group(const struct counters *counters, const struct counter *leader,
                       uint64_t *reading)
{
    if (counters->counting.target != COUNT_THREAD) {
        return perf_read(leader->fd, reading + leader->word, WORDS_PER_CODE);
    }
    if (rdpmc_read(counters, leader, reading)) {
        return true;
    }
    uint64_t words[READ_COUNTS + GROUP_MOST];
    if (!perf_read(leader->fd, words, READ_COUNTS + leader->group_size) ||
        words[READ_MEMBERS] != leader->group_size) {
        return false;
    }
    const uint64_t *count = words + READ_COUNTS;
    for (const struct counter *member = leader; member; member = member->next_member) {
        reading[member->word + WORD_COUNT] = *count++;
        reading[member->word + WORD_ENABLED_NS] = words[READ_ENABLED_NS];
        reading[member->word + WORD_RUNNING_NS] = words[READ_RUNNING_NS];
    }
    return true;
}

void counters_read(struct counters *counters, uint64_t *reading)
{
    int saved_errno = errno;
    // Written first, so that a fault on the caller's memory is not in what is read.
    for (size_t i = 0; i < counters->width; i++) {
        reading[i] = 0;
    }
    for (size_t i = 0; i < counters->count; i++) {
        struct counter *counter = &counters->each[i];
        if (counter->blocks) {
            reading[counter->word] = read_blocks(counters, counter);
        } else if (counter->is_from_rusage) {
            reading[counter->word] = switches_so_far(counters) - counters->switches_at_opening;
        } else if (counter->group_size && !counter->why_unavailable &&
                   !read_group(counters, counter, reading)) {
            for (struct counter *member = counter; member; member = member->next_member) {
                member->why_unavailable = "the program closed the counter's descriptor";
            }
        }
    }
    errno = saved_errno;
}
