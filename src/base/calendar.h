// SPDX-License-Identifier: BSD-3-Clause
// The queue of a discrete-event simulation.
#ifndef WATTIF_BASE_CALENDAR_H
#define WATTIF_BASE_CALENDAR_H

// Time is cut into windows no longer than the lookahead: the least delay with which one place
// affects another. Within a window places are thus independent, and only the events of one place
// need sorting. They run in the order (time, key, serial), whatever order they were pushed in.
// Later windows wait, unsorted, in a hierarchical timing wheel (Varghese and Lauck, 1987).

#include <assert.h>
#include <stdbool.h>

#include "base/array.h"
#include "base/clock.h"

struct event {
    ps_t time;
    uint32_t place;
    uint32_t key;
    uint32_t serial; // compared only where time and key are equal
    uint32_t data[3];
};

enum {
    WHEEL_BITS = 12,
    WHEEL_SLOTS = 1 << WHEEL_BITS,
    WHEEL_LEVELS = 6,
};

struct listed_event {
    struct event event;
    struct listed_event *next;
};

struct wheel {
    struct listed_event *slots[WHEEL_SLOTS]; // newest first
    uint64_t occupied[WHEEL_SLOTS / 64];
    uint64_t occupied_words;
};

// Only this header and calendar.c look inside.
struct calendar {
    unsigned window_bits;
    uint64_t window;
    ps_t window_start;
    ps_t window_end;
    bool out_of_memory;

    // The open window: a sorted list for each place, and the places that have one.
    struct listed_event **first_due;
    uint32_t *busy_places;
    uint32_t *busy_end;
    uint32_t *next_busy;
    uint32_t place_count;
    struct listed_event *running; // the rest of the running place's list

    struct listed_event *spare;
    ARRAY(void *) slabs;
    struct wheel wheels[WHEEL_LEVELS];
};

// NULL when memory runs out. The lookahead is at least 1.
struct calendar *calendar_create(uint32_t places, ps_t lookahead);
void calendar_destroy(struct calendar *calendar); // accepts NULL

// The start of a window before which there is no event, or PS_NEVER if there is none at all.
// Trying to open that window either succeeds or makes the answer later.
ps_t calendar_next_window(const struct calendar *calendar);

// Opens the first window that has an event, unless it starts at or after `before`.
// Then calendar_pop gives its events.
bool calendar_open(struct calendar *calendar, ps_t before);

// The rare paths of calendar_push.
bool calendar_add_spares(struct calendar *calendar);
void calendar_file(struct calendar *calendar, struct listed_event *listed);

static inline void wheel_add(struct wheel *wheel, size_t slot, struct listed_event *listed)
{
    listed->next = wheel->slots[slot];
    wheel->slots[slot] = listed;
    wheel->occupied[slot / 64] |= UINT64_C(1) << slot % 64;
    wheel->occupied_words |= UINT64_C(1) << slot / 64;
}

// While a window is open, only the place whose event is running may get another within it.
// If memory runs out, the event is lost and `out_of_memory` is set.
static inline __attribute__((always_inline)) void calendar_push(struct calendar *calendar,
                                                                struct event event)
{
    if (__builtin_expect(!calendar->spare, 0) && !calendar_add_spares(calendar)) {
        return;
    }
    struct listed_event *listed = calendar->spare;
    calendar->spare = listed->next;
    // Field by field, so that it is written from registers.
    listed->event.time = event.time;
    listed->event.place = event.place;
    listed->event.key = event.key;
    listed->event.serial = event.serial;
    listed->event.data[0] = event.data[0];
    listed->event.data[1] = event.data[1];
    listed->event.data[2] = event.data[2];
    uint64_t window = (uint64_t)event.time >> calendar->window_bits;
    // In this turn of the first wheel, and not in the open window.
    if ((window ^ calendar->window) - 1 < WHEEL_SLOTS - 1) {
        wheel_add(&calendar->wheels[0], window % WHEEL_SLOTS, listed);
    } else {
        calendar_file(calendar, listed);
    }
}

// The open window's next event, or NULL at its end. It is valid until the next push.
static inline const struct event *calendar_pop(struct calendar *calendar)
{
    struct listed_event *listed = calendar->running;
    if (!listed) {
        if (calendar->next_busy == calendar->busy_end) {
            return NULL;
        }
        uint32_t place = *calendar->next_busy++;
        listed = calendar->first_due[place];
        calendar->first_due[place] = NULL;
    }
    calendar->running = listed->next;
    listed->next = calendar->spare;
    calendar->spare = listed;
    return &listed->event;
}

#endif
