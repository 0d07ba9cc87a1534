// SPDX-License-Identifier: BSD-3-Clause
// Computes a core's interruptions from any moment on, and fits work between them.
#include "replay/interruptions.h"

#include <stdbool.h>

#include "base/array.h"
#include "base/random.h"

// Exponential lengths are cut at this many means, which one in 10^14 would pass.
enum { MOST_MEANS = 32 };

// Goes through one source's interruptions on one core, in the order of their beginnings.
struct cursor {
    const struct interruption_source *source;
    uint64_t key;
    ps_t period_start; // in the replay's time, so it may be negative
    uint64_t period;
    size_t index;         // in a recording
    struct random random; // of this period
    struct interruption next;
};

// Von Neumann's method (1951) needs no logarithm, whose last bit may differ between hosts. A
// fraction is accepted if the falling run that it starts has an odd length.
static ps_t exponential(struct random *random, ps_t mean)
{
    for (ps_t whole = 0; whole < MOST_MEANS; whole++) {
        uint64_t fraction = random_next(random);
        bool is_odd = true;
        for (uint64_t last = fraction, next; (next = random_next(random)) < last; last = next) {
            is_odd = !is_odd;
        }
        if (is_odd) {
            return whole * mean + (ps_t)((double)(fraction >> 11) * 0x1p-53 * (double)mean);
        }
    }
    return MOST_MEANS * mean;
}

static void begin_at(struct cursor *cursor, ps_t begin)
{
    const struct interruption_source *source = cursor->source;
    ps_t length = source->lengths == LENGTHS_FIXED
                      ? source->length_ps
                      : exponential(&cursor->random, source->length_ps);
    cursor->next = (struct interruption){begin, begin + length};
}

static void next_period(struct cursor *cursor)
{
    cursor->period_start += cursor->source->every_ps;
    cursor->random = (struct random){hash_mix(cursor->key + ++cursor->period)};
}

static void advance_periodic(struct cursor *cursor)
{
    next_period(cursor);
    begin_at(cursor, cursor->period_start);
}

// Poisson arrivals have no memory, so each period can draw its own from its start.
static void advance_poisson(struct cursor *cursor)
{
    ps_t every = cursor->source->every_ps;
    ps_t begin = cursor->next.begin;
    for (;;) {
        if (begin >= cursor->period_start + every) {
            next_period(cursor);
            begin = cursor->period_start;
        }
        begin += exponential(&cursor->random, every);
        if (begin < cursor->period_start + every) {
            break;
        }
    }
    begin_at(cursor, begin);
}

static void advance_recorded(struct cursor *cursor)
{
    if (cursor->index == cursor->source->recorded_count) {
        cursor->index = 0;
        cursor->period_start += cursor->source->every_ps;
    }
    struct interruption next = cursor->source->recorded[cursor->index++];
    cursor->next =
        (struct interruption){cursor->period_start + next.begin, cursor->period_start + next.end};
}

// These two start with the cursor in the period that holds `time`.
static void seek_drawn(struct cursor *cursor, ps_t time)
{
    const struct interruption_source *source = cursor->source;
    ps_t longest = source->length_ps * (source->lengths == LENGTHS_FIXED ? 1 : MOST_MEANS);
    // Stop before the first period whose interruptions can reach `time`.
    do {
        cursor->period_start -= source->every_ps;
        cursor->period--;
    } while (cursor->period_start + longest +
                 (source->arrivals == ARRIVALS_POISSON ? source->every_ps : 0) >
             time);
    cursor->next.begin = cursor->period_start + source->every_ps;
}

static void seek_recorded(struct cursor *cursor, ps_t time)
{
    size_t low = 0;
    for (size_t high = cursor->source->recorded_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (cursor->period_start + cursor->source->recorded[middle].end <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    cursor->index = low;
}

static const struct {
    void (*seek)(struct cursor *cursor, ps_t time);
    void (*advance)(struct cursor *cursor);
} kinds[] = {
    [ARRIVALS_PERIODIC] = {seek_drawn, advance_periodic},
    [ARRIVALS_POISSON] = {seek_drawn, advance_poisson},
    [ARRIVALS_RECORDED] = {seek_recorded, advance_recorded},
};

// It misses no interruption that ends after `time`, and may give some that do not.
static struct cursor cursor_at(const struct interruption_source *source, uint64_t seed,
                               uint64_t core, ps_t time)
{
    uint64_t key = random_stream(seed, core).state;
    ps_t phase = (ps_t)(hash_mix(source->phase == PHASE_TOGETHER ? seed : ~key) %
                        (uint64_t)source->every_ps);
    ps_t period = (time + phase) / source->every_ps;
    struct cursor cursor = {.source = source,
                            .key = key,
                            .period_start = period * source->every_ps - phase,
                            .period = (uint64_t)period};
    kinds[source->arrivals].seek(&cursor, time);
    kinds[source->arrivals].advance(&cursor);
    return cursor;
}

ps_t interruptions_finish(const struct interruptions *noise, uint64_t seed, uint64_t core,
                          ps_t start, ps_t work)
{
    ps_t now = MIN(start, PS_LIMIT);
    work = MIN(work, PS_LIMIT);
    struct cursor cursors[INTERRUPTION_MOST_SOURCES];
    for (size_t i = 0; i < noise->count; i++) {
        cursors[i] = cursor_at(&noise->sources[i], random_stream(seed, i).state, core, now);
    }
    while (noise->count > 0 && now + work < PS_LIMIT) {
        struct cursor *first = cursors;
        for (size_t i = 1; i < noise->count; i++) {
            first = cursors[i].next.begin < first->next.begin ? &cursors[i] : first;
        }
        ps_t gap = MAX(first->next.begin - now, 0);
        if (gap > 0 && gap >= work) {
            break;
        }
        work -= gap;
        now = MAX(now, first->next.end);
        kinds[first->source->arrivals].advance(first);
    }
    return ps_add(now, work);
}

double interruptions_share(const struct interruptions *noise)
{
    double share = 0;
    for (size_t i = 0; i < noise->count; i++) {
        share += (double)noise->sources[i].length_ps / (double)noise->sources[i].every_ps;
    }
    return share;
}

double interruptions_per_second(const struct interruptions *noise)
{
    double rate = 0;
    for (size_t i = 0; i < noise->count; i++) {
        const struct interruption_source *source = &noise->sources[i];
        rate += (double)MAX(source->recorded_count, 1) / ps_to_seconds(source->every_ps);
    }
    return rate;
}
