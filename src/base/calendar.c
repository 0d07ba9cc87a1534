// SPDX-License-Identifier: BSD-3-Clause
// The queue of a discrete-event simulation.
#include "base/calendar.h"

#include <stddef.h>

enum {
    BLOCK_EVENTS = CALENDAR_BLOCK_BYTES / sizeof(struct event) - 1,
    SLAB_BLOCKS = 128,
    MANY_PLACES = 256
};

struct calendar_block {
    _Alignas(sizeof(struct event)) struct calendar_block *older;
    _Alignas(sizeof(struct event)) struct event events[BLOCK_EVENTS];
};
_Static_assert(sizeof(struct calendar_block) == CALENDAR_BLOCK_BYTES, "events fill a block");

struct calendar *calendar_create(uint32_t places, ps_t lookahead)
{
    assert(lookahead >= 1);
    struct calendar *calendar = calloc(1, sizeof *calendar);
    if (!calendar) {
        return NULL;
    }
    calendar->window_bits = 63 - (unsigned)__builtin_clzll((uint64_t)lookahead);
    calendar->running_place = UINT32_MAX;
    calendar->place_count = places;
    calendar->first_due = calloc(places, sizeof *calendar->first_due);
    calendar->busy_places = calloc(places + 1, sizeof *calendar->busy_places);
    if (!calendar->first_due || !calendar->busy_places) {
        calendar_destroy(calendar);
        return NULL;
    }
    return calendar;
}

void calendar_destroy(struct calendar *calendar)
{
    if (!calendar) {
        return;
    }
    for (size_t i = 0; i < calendar->slabs.count; i++) {
        free(calendar->slabs.items[i]);
    }
    free(calendar->slabs.items);
    free(calendar->due.items);
    free(calendar->first_due);
    free(calendar->busy_places);
    free(calendar);
}

static void give_block(struct calendar *calendar, struct calendar_block *block)
{
    block->older = calendar->free_blocks;
    calendar->free_blocks = block;
}

static bool add_slab(struct calendar *calendar)
{
    struct calendar_block *slab = aligned_alloc(sizeof *slab, SLAB_BLOCKS * sizeof *slab);
    if (!slab || !ARRAY_PUSH(calendar->slabs, slab)) {
        free(slab);
        calendar->out_of_memory = true;
        return false;
    }
    for (size_t i = SLAB_BLOCKS; i-- > 0;) {
        give_block(calendar, &slab[i]);
    }
    return true;
}

static struct calendar_block *block_ending_at(struct event *end)
{
    char *last = (char *)(end - 1);
    return (struct calendar_block *)(last - (uintptr_t)last % CALENDAR_BLOCK_BYTES);
}

// An event's level is the highest digit in which its window differs from the current one.
static void put_in_wheel(struct calendar *calendar, const struct event *event)
{
    uint64_t window = (uint64_t)event->time >> calendar->window_bits;
    unsigned level = (63 - (unsigned)__builtin_clzll((window ^ calendar->window) | 1)) / WHEEL_BITS;
    unsigned slot = (window >> (level * WHEEL_BITS)) % WHEEL_SLOTS;
    struct wheel *wheel = &calendar->wheels[level];
    struct event *end = wheel->ends[slot];
    if ((uintptr_t)end % CALENDAR_BLOCK_BYTES == 0) {
        if (!calendar->free_blocks && !add_slab(calendar)) {
            return;
        }
        struct calendar_block *block = calendar->free_blocks;
        calendar->free_blocks = block->older;
        block->older = end ? block_ending_at(end) : NULL;
        end = block->events;
        wheel->occupied[slot / 64] |= UINT64_C(1) << slot % 64;
        wheel->occupied_words |= UINT64_C(1) << slot / 64;
    }
    *end = *event;
    wheel->ends[slot] = end + 1;
}

static bool runs_before(const struct event *a, const struct event *b)
{
    if (a->time != b->time) {
        return a->time < b->time;
    }
    return a->key != b->key ? a->key < b->key : a->serial < b->serial;
}

static inline void put_in_list(struct due_event *due, uint32_t *link, uint32_t index,
                               const struct event *event)
{
    while (*link && runs_before(&due[*link].event, event)) {
        link = &due[*link].next;
    }
    due[index].event = *event;
    due[index].next = *link;
    *link = index;
}

void calendar_push_slowly(struct calendar *calendar, const struct event *event)
{
    if (event->time >= calendar->window_end) {
        put_in_wheel(calendar, event);
        return;
    }
    assert(event->time >= calendar->window_start && event->place == calendar->running_place);
    uint32_t index = POOL_TAKE(calendar->due);
    if (index) {
        put_in_list(calendar->due.items, &calendar->running, index, event);
    } else {
        calendar->out_of_memory = true;
    }
}

static unsigned first_slot(const struct wheel *wheel)
{
    unsigned word = (unsigned)__builtin_ctzll(wheel->occupied_words);
    return word * 64 + (unsigned)__builtin_ctzll(wheel->occupied[word]);
}

static unsigned first_level(const struct calendar *calendar)
{
    unsigned level = 0;
    while (level < WHEEL_LEVELS && !calendar->wheels[level].occupied_words) {
        level++;
    }
    return level;
}

static uint64_t first_window_of_slot(const struct calendar *calendar, unsigned level, unsigned slot)
{
    unsigned shift = level * WHEEL_BITS;
    return ((calendar->window >> shift & ~(uint64_t)(WHEEL_SLOTS - 1)) | slot) << shift;
}

ps_t calendar_next_window(const struct calendar *calendar)
{
    unsigned level = first_level(calendar);
    if (level == WHEEL_LEVELS) {
        return PS_NEVER;
    }
    unsigned slot = first_slot(&calendar->wheels[level]);
    return (ps_t)(first_window_of_slot(calendar, level, slot) << calendar->window_bits);
}

static inline void make_due(struct calendar *calendar, const struct event *first,
                            const struct event *end)
{
    uint32_t index = calendar->due.last;
    if (!ARRAY_RESERVE(calendar->due, (size_t)index + BLOCK_EVENTS + 1)) {
        calendar->out_of_memory = true;
        return;
    }
    struct due_event *due = calendar->due.items;
    uint32_t *busy = calendar->busy_places + calendar->busy_count;
    while (end-- != first) {
        uint32_t *list = &calendar->first_due[end->place];
        if (*list == POOL_NONE) {
            *busy++ = end->place;
        }
        put_in_list(due, list, ++index, end);
    }
    calendar->due.last = index;
    calendar->busy_count = (uint32_t)(busy - calendar->busy_places);
}

static void cascade(struct calendar *calendar, const struct event *first, const struct event *end)
{
    while (end-- != first) {
        put_in_wheel(calendar, end);
    }
}

// Goes from the newest event to the oldest: those pushed in order then need no search.
static inline void empty_slot(struct calendar *calendar, unsigned level, unsigned slot,
                              void (*move)(struct calendar *, const struct event *,
                                           const struct event *))
{
    struct wheel *wheel = &calendar->wheels[level];
    struct event *end = wheel->ends[slot];
    wheel->ends[slot] = NULL;
    wheel->occupied[slot / 64] &= ~(UINT64_C(1) << slot % 64);
    wheel->occupied_words &= ~((uint64_t)(wheel->occupied[slot / 64] == 0) << slot / 64);
    for (struct calendar_block *block = block_ending_at(end); block;) {
        struct calendar_block *older = block->older;
        move(calendar, block->events, end);
        give_block(calendar, block);
        block = older;
        end = older ? older->events + BLOCK_EVENTS : NULL;
    }
}

// When many places are busy, visiting them in order lets the processor fetch their state ahead.
static void order_places(struct calendar *calendar)
{
    if (calendar->busy_count < MANY_PLACES || calendar->busy_count < calendar->place_count / 16) {
        return;
    }
    uint32_t *busy = calendar->busy_places;
    for (uint32_t place = 0; place < calendar->place_count; place++) {
        *busy = place;
        busy += calendar->first_due[place] != POOL_NONE;
    }
}

bool calendar_open(struct calendar *calendar, ps_t before)
{
    for (unsigned level; (level = first_level(calendar)) < WHEEL_LEVELS;) {
        unsigned slot = first_slot(&calendar->wheels[level]);
        uint64_t window = first_window_of_slot(calendar, level, slot);
        ps_t start = (ps_t)(window << calendar->window_bits);
        if (start >= before) {
            return false;
        }
        calendar->window = window;
        if (level > 0) {
            empty_slot(calendar, level, slot, cascade);
            continue;
        }
        calendar->window_start = start;
        calendar->window_end = start + (INT64_C(1) << calendar->window_bits);
        calendar->busy_count = calendar->busy_done = 0;
        calendar->due.last = calendar->due.free = POOL_NONE;
        empty_slot(calendar, 0, slot, make_due);
        order_places(calendar);
        return true;
    }
    return false;
}
