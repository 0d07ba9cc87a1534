// SPDX-License-Identifier: BSD-3-Clause
// The queue of a discrete-event simulation.
#include "base/calendar.h"

#include <stdlib.h>

enum { SLAB_EVENTS = 1024, MANY_PLACES = 256 };

struct calendar *calendar_create(uint32_t places, ps_t lookahead)
{
    assert(lookahead >= 1);
    struct calendar *calendar = calloc(1, sizeof *calendar);
    if (!calendar) {
        return NULL;
    }
    calendar->window_bits = 63 - (unsigned)__builtin_clzll((uint64_t)lookahead);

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

    free(calendar->first_due);
    free(calendar->busy_places);
    free(calendar);
}

bool calendar_add_spares(struct calendar *calendar)
{
    struct listed_event *slab = malloc(SLAB_EVENTS * sizeof *slab);
    if (!slab || !ARRAY_PUSH(calendar->slabs, slab)) {
        free(slab);
        calendar->out_of_memory = true;
        return false;
    }
    for (size_t i = SLAB_EVENTS; i-- > 0;) {
        slab[i].next = calendar->spare;
        calendar->spare = &slab[i];
    }
    return true;
}

// An event's level is the highest digit in which its window differs from the current one.
static void put_in_wheel(struct calendar *calendar, struct listed_event *listed)
{
    uint64_t window = (uint64_t)listed->event.time >> calendar->window_bits;
    unsigned level = (63 - (unsigned)__builtin_clzll((window ^ calendar->window) | 1)) / WHEEL_BITS;
    wheel_add(&calendar->wheels[level], (window >> (level * WHEEL_BITS)) % WHEEL_SLOTS, listed);
}

static bool runs_before(const struct event *a, const struct event *b)
{
    if (a->time != b->time) {
        return a->time < b->time;
    }
    return a->key != b->key ? a->key < b->key : a->serial < b->serial;
}

static inline void put_in_list(struct listed_event **link, struct listed_event *listed)
{
    while (*link && runs_before(&(*link)->event, &listed->event)) {
        link = &(*link)->next;
    }
    listed->next = *link;
    *link = listed;
}

void calendar_file(struct calendar *calendar, struct listed_event *listed)
{
    if (listed->event.time >= calendar->window_end) {
        put_in_wheel(calendar, listed);
        return;
    }
    assert(listed->event.time >= calendar->window_start &&
           listed->event.place == calendar->next_busy[-1]);
    put_in_list(&calendar->running, listed);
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

static struct listed_event *empty_slot(struct wheel *wheel, unsigned slot)
{
    struct listed_event *newest = wheel->slots[slot];
    wheel->slots[slot] = NULL;
    wheel->occupied[slot / 64] &= ~(UINT64_C(1) << slot % 64);
    wheel->occupied_words &= ~((uint64_t)(wheel->occupied[slot / 64] == 0) << slot / 64);
    return newest;
}

// Goes from the newest event to the oldest: those pushed in order then need no search.
static void make_due(struct calendar *calendar, struct listed_event *listed)
{
    struct listed_event **first_due = calendar->first_due;
    uint32_t *busy = calendar->next_busy = calendar->busy_places;
    for (struct listed_event *next; listed; listed = next) {
        next = listed->next;
        uint32_t place = listed->event.place;
        if (!first_due[place]) {
            *busy++ = place;
        }
        put_in_list(&first_due[place], listed);
    }
    calendar->busy_end = busy;
}

static void cascade(struct calendar *calendar, struct listed_event *listed)
{
    for (struct listed_event *next; listed; listed = next) {
        next = listed->next;
        put_in_wheel(calendar, listed);
    }
}

// When many places are busy, visiting them in order lets the processor fetch their state ahead.
static void order_places(struct calendar *calendar)
{
    size_t count = (size_t)(calendar->busy_end - calendar->busy_places);
    if (count < MANY_PLACES || count < calendar->place_count / 16) {
        return;
    }
    uint32_t *busy = calendar->busy_places;
    for (uint32_t place = 0; place < calendar->place_count; place++) {
        *busy = place;
        busy += calendar->first_due[place] != NULL;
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
        struct listed_event *newest = empty_slot(&calendar->wheels[level], slot);
        if (level > 0) {
            cascade(calendar, newest);
            continue;
        }
        calendar->window_start = start;
        calendar->window_end = start + (INT64_C(1) << calendar->window_bits);
        make_due(calendar, newest);
        order_places(calendar);
        return true;
    }
    return false;
}
