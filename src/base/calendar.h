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

#include "base/clock.h"
#include "base/pool.h"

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
    CALENDAR_BLOCK_BYTES = 512,
};

struct wheel {
    // Where each slot's next event goes. Events lie in aligned blocks, so an aligned address
    // means that the block is full, or that there is none.
    struct event *ends[WHEEL_SLOTS];
    uint64_t occupied[WHEEL_SLOTS / 64];
    uint64_t occupied_words;
};

struct due_event {
    struct event event;
    uint32_t next;
};

// Only this header and calendar.c look inside.
struct calendar {
    unsigned window_bits;
    uint64_t window;
    ps_t window_start;
    ps_t window_end;
    bool out_of_memory;

    // The open window: a sorted list for each place, and the places that have one.
    POOL(struct due_event) due;
    uint32_t *first_due;
    uint32_t *busy_places;
    uint32_t place_count;
    uint32_t busy_count;
    uint32_t busy_done;
    uint32_t running_place;
    uint32_t running; // the rest of that place's list

    struct calendar_block *free_blocks;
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

void calendar_push_slowly(struct calendar *calendar, const struct event *event);

// While a window is open, only the place whose event is running may get another within it.
// If memory runs out, the event is lost and `out_of_memory` is set.
static inline __attribute__((always_inline)) void calendar_push(struct calendar *calendar,
                                                                struct event event)
{
    uint64_t window = (uint64_t)event.time >> calendar->window_bits;
    struct event **end = &calendar->wheels[0].ends[window % WHEEL_SLOTS];
    // The open window's slot is empty, so its events take the slow path. That gets a copy, so that
    // the fast one can write the event from registers, field by field.
    if ((window ^ calendar->window) < WHEEL_SLOTS && (uintptr_t)*end % CALENDAR_BLOCK_BYTES != 0) {
        struct event *slot = (*end)++;
        slot->time = event.time;
        slot->place = event.place;
        slot->key = event.key;
        slot->serial = event.serial;
        slot->data[0] = event.data[0];
        slot->data[1] = event.data[1];
        slot->data[2] = event.data[2];
    } else {
        struct event copy = {event.time,
                             event.place,
                             event.key,
                             event.serial,
                             {event.data[0], event.data[1], event.data[2]}};
        calendar_push_slowly(calendar, &copy);
    }
}

// The open window's next event, or NULL at its end. It is valid until the next push.
static inline const struct event *calendar_pop(struct calendar *calendar)
{
    uint32_t index = calendar->running;
    if (!index) {
        if (calendar->busy_done == calendar->busy_count) {
            calendar->running_place = UINT32_MAX;
            return NULL;
        }
        uint32_t place = calendar->busy_places[calendar->busy_done++];
        index = calendar->first_due[place];
        calendar->first_due[place] = POOL_NONE;
        calendar->running_place = place;
    }

    calendar->running = calendar->due.items[index].next;
    POOL_GIVE(calendar->due, index);
    return &calendar->due.items[index].event;
}

#endif
