// SPDX-License-Identifier: BSD-3-Clause
// Aligns clocks: ranks of one host share one scale, hosts start from their wall clocks, and a host
// is moved where that would let a rank leave a barrier before another has entered it.
#include "record/timeline.h"

#include <stdlib.h>
#include <string.h>

// What the ranks of one host say together.
struct evidence {
    struct spool_reading first;
    struct spool_reading last;
    uint64_t meeting_count;
    struct spool_interval meetings[SPOOL_MEETINGS]; // while all of them were inside
};

static uint32_t find_clock(const struct timeline *timeline, const struct spool_header *header)
{
    // Backwards, since neighbouring ranks tend to share a host.
    for (size_t i = timeline->clocks.count; i-- > 0;) {
        const struct host_clock *clock = &timeline->clocks.items[i];
        if (clock->uses_counter == (header->uses_counter != 0) &&
            strcmp(clock->host, header->host) == 0) {
            return (uint32_t)i;
        }
    }
    return (uint32_t)timeline->clocks.count;
}

static void weigh(const struct spool_header *header, struct evidence *evidence,
                  struct host_clock *clock)
{
    if (evidence->meeting_count == 0 || header->first.ticks < evidence->first.ticks) {
        evidence->first = header->first;
        clock->origin_ticks = header->first.ticks;
        clock->origin_ns = (int64_t)header->first_wall_ns;
    }
    if (header->last.ticks > evidence->last.ticks) {
        evidence->last = header->last;
    }
    for (uint64_t i = 0; i < header->meeting_count; i++) {
        struct spool_interval *all = &evidence->meetings[i];
        const struct spool_interval *own = &header->meetings[i];
        all->from = MAX(all->from, own->from);
        all->until = i < evidence->meeting_count ? MIN(all->until, own->until) : own->until;
    }
    evidence->meeting_count = MAX(evidence->meeting_count, header->meeting_count);

    uint64_t ticks = evidence->last.ticks - evidence->first.ticks;
    uint64_t ns = evidence->last.steady_ns - evidence->first.steady_ns;
    clock->ns_per_tick = clock->uses_counter && ticks > 0 ? (double)ns / (double)ticks : 1;
}

// Each meeting bounds a host's error from both sides. Within the bounds its wall clock is believed.
static int64_t correction_ns(const struct host_clock *clocks, const struct evidence *evidence,
                             size_t host)
{
    int64_t least = INT64_MIN;
    int64_t most = INT64_MAX;
    for (uint64_t i = 0; i < MIN(evidence[0].meeting_count, evidence[host].meeting_count); i++) {
        struct spool_interval here = evidence[host].meetings[i];
        struct spool_interval there = evidence[0].meetings[i];
        int64_t low = timeline_ns(clocks, there.from) - timeline_ns(clocks + host, here.until);
        int64_t high = timeline_ns(clocks, there.until) - timeline_ns(clocks + host, here.from);
        least = MAX(least, low);
        most = MIN(most, high);
    }
    return least <= 0 && most >= 0 ? 0 : least + (most - least) / 2;
}

static void align(struct timeline *timeline, const struct evidence *evidence)
{
    struct host_clock *clocks = timeline->clocks.items;
    int64_t start_ns = clocks[0].origin_ns;
    for (size_t host = 1; host < timeline->clocks.count; host++) {
        clocks[host].origin_ns += correction_ns(clocks, evidence, host);
        start_ns = MIN(start_ns, clocks[host].origin_ns);
    }
    for (size_t host = 0; host < timeline->clocks.count; host++) {
        clocks[host].origin_ns -= start_ns;
    }
    timeline->start_wall_ns = (uint64_t)start_ns;
}

bool timeline_build(const struct spool_job *job, struct timeline *timeline)
{
    struct evidence *evidence = calloc(job->size, sizeof *evidence);
    timeline->clock_of_rank = calloc(job->size, sizeof *timeline->clock_of_rank);
    bool has_memory = evidence && timeline->clock_of_rank;
    for (uint32_t rank = 0; has_memory && rank < job->size; rank++) {
        if (!job->ranks[rank].path) {
            continue;
        }
        const struct spool_header *header = &job->ranks[rank].header;
        uint32_t index = find_clock(timeline, header);
        struct host_clock fresh = {.host = header->host, .uses_counter = header->uses_counter};
        has_memory = index < timeline->clocks.count || ARRAY_PUSH(timeline->clocks, fresh);
        if (has_memory) {
            timeline->clock_of_rank[rank] = index;
            weigh(header, &evidence[index], &timeline->clocks.items[index]);
        }
    }
    if (has_memory && timeline->clocks.count > 0) {
        align(timeline, evidence);
    }
    free(evidence);
    return has_memory;
}

void timeline_clear(struct timeline *timeline)
{
    free(timeline->clocks.items);
    free(timeline->clock_of_rank);
    *timeline = (struct timeline){0};
}
