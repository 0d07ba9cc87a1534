// SPDX-License-Identifier: BSD-3-Clause
// A made-up PMU, which is linked in place of sense/perf.c.
#include "counters/pmu.h"

#include <errno.h>
#include <stdlib.h>

#include "base/array.h"

enum { FDS = 256, WIDTH_BITS = 48, TICKS_PER_NS = 4 };

static struct fake {
    bool is_open;
    int leader;
    uint32_t core; // 0 for a software event
    struct perf_event_attr attributes;
    uint64_t count, enabled_ns, running_ns;
    struct perf_event_mmap_page page;
} fakes[FDS];

static uint64_t now_ns;
struct pmu pmu;

static unsigned members(int leader)
{
    unsigned count = 0;
    for (int fd = 0; fd < FDS; fd++) {
        count += fakes[fd].is_open && fakes[fd].leader == leader;
    }
    return count;
}

static bool is_enabled(const struct fake *fake)
{
    return fake->is_open && !fake->attributes.disabled && !fakes[fake->leader].attributes.disabled;
}

static bool can_run(const struct fake *fake)
{
    return is_enabled(fake) && fake->core == pmu.core &&
           members(fake->leader) <= pmu.counters - pmu.taken;
}

int perf_open(struct perf_event_attr *attributes, pid_t pid, int leader)
{
    (void)pid;
    uint32_t type = attributes->type;
    uint32_t core = type == PERF_TYPE_SOFTWARE ? 0
                    : type >= PERF_TYPE_RAW    ? type
                                               : MAX(attributes->config >> 32, BIG_CORES);
    if (pmu.paranoid > 2 || (pmu.paranoid == 2 && !attributes->exclude_kernel)) {
        return -EACCES;
    }
    if (core && (!pmu.counters || (core == SMALL_CORES && type == PERF_TYPE_HW_CACHE))) {
        return -ENOENT;
    }
    if (leader >= 0 && (fakes[leader].core != core || (core && members(leader) == pmu.counters))) {
        return -EINVAL;
    }
    // Members follow their leader in the order of their descriptors.
    int fd = FDS;
    while (fd > 0 && !fakes[fd - 1].is_open) {
        fd--;
    }
    fakes[fd] = (struct fake){true, leader < 0 ? fd : leader, core, .attributes = *attributes};
    pmu.open++;
    return fd;
}

bool perf_enable(int fd)
{
    fakes[fd].attributes.disabled = 0;
    return true;
}

static void update_page(struct fake *fake, int fd)
{
    // The register starts below zero, as the kernel's do, and the clock far from it.
    fake->page.index = can_run(fake) ? (uint32_t)fd + 1 : 0;
    fake->page.offset = (int64_t)fake->count + 12345;
    fake->page.time_enabled = fake->enabled_ns - 7;
    fake->page.time_running = fake->running_ns - 7;
    fake->page.time_offset = 7 - now_ns;
    fake->page.lock += 2;
}

void pmu_run(uint64_t ns)
{
    unsigned wanted = 0;
    for (int fd = 0; fd < FDS; fd++) {
        wanted += can_run(&fakes[fd]);
    }
    uint64_t turn_ns = wanted ? ns * MIN(pmu.counters - pmu.taken, wanted) / wanted : 0;
    now_ns += ns;
    for (int fd = 0; fd < FDS; fd++) {
        struct fake *fake = &fakes[fd];
        if (is_enabled(fake)) {
            uint64_t running_ns = !fake->core ? ns : can_run(fake) ? turn_ns : 0;
            fake->enabled_ns += ns;
            fake->running_ns += running_ns;
            fake->count += running_ns * pmu_rate(fake->attributes.config) /
                           (fake->core == SMALL_CORES ? 2 : 1);
        }
        update_page(fake, fd);
    }
}

bool perf_read(int fd, uint64_t *words, size_t count)
{
    pmu.reads++;
    // A group that has only just been placed has still run for a moment.
    bool is_group = fakes[fd].attributes.read_format & PERF_FORMAT_GROUP;
    bool is_just_placed = !fakes[fd].enabled_ns && can_run(&fakes[fd]);
    if (count != 3 + (is_group ? members(fd) : 0)) {
        return false;
    }
    *words++ = is_group ? members(fd) : fakes[fd].count;
    *words++ = fakes[fd].enabled_ns + is_just_placed;
    *words++ = fakes[fd].running_ns + is_just_placed;
    for (int member = fd; is_group && member < FDS; member++) {
        if (fakes[member].is_open && fakes[member].leader == fd) {
            *words++ = fakes[member].count;
        }
    }
    return true;
}

uint64_t perf_id(int fd)
{
    return fakes[fd].is_open ? (uint64_t)fd + 1 : 0;
}

void perf_close(int fd)
{
    fakes[fd].is_open = false;
    pmu.open--;
}

struct perf_event_mmap_page *perf_map(int fd)
{
    struct perf_event_mmap_page *page = &fakes[fd].page;
    page->cap_user_rdpmc = page->cap_user_time = pmu.has_rdpmc;
    page->pmc_width = WIDTH_BITS;
    page->time_shift = 10;
    page->time_mult = (1 << 10) / TICKS_PER_NS;
    return page;
}

void perf_unmap(struct perf_event_mmap_page *page)
{
    page->index = 0;
}

uint64_t perf_rdpmc(uint32_t counter)
{
    const struct fake *fake = &fakes[counter];
    return (fake->count - (uint64_t)fake->page.offset) & ((UINT64_C(1) << WIDTH_BITS) - 1);
}

uint64_t perf_rdtsc(void)
{
    return now_ns * TICKS_PER_NS;
}
