// SPDX-License-Identifier: BSD-3-Clause
// The calendar gives each place its events in order, at any scale of time.
#include "support/check.h"

#include "base/calendar.h"
#include "base/random.h"

enum { PLACES = 7, EVENTS = 20000 };

static ps_t random_delay(struct random *random)
{
    return (ps_t)(random_next(random) >> (16 + random_below(random, 48)));
}

// Each event makes one more: later at its own place, or a lookahead later at another.
static void check_order(ps_t lookahead, uint64_t seed)
{
    struct calendar *calendar = calendar_create(PLACES, lookahead);
    struct random random = random_stream(seed, 0);
    struct event last[PLACES] = {0};
    uint32_t pushed = 0;
    uint32_t popped = 0;
    uint64_t balance = 0;
    for (; pushed < 500; pushed++) {
        struct event event = {
            random_delay(&random), pushed % PLACES, random_below(&random, 4), pushed, {0}};
        balance += hash_mix((uint64_t)event.time + event.serial);
        calendar_push(calendar, event);
    }
    for (ps_t start; (start = calendar_next_window(calendar)) != PS_NEVER;) {
        assert_false(calendar_open(calendar, start));
        if (!calendar_open(calendar, start + 1)) {
            assert_true(calendar_next_window(calendar) > start);
            continue;
        }
        assert_true(calendar->window_start == start);
        for (const struct event *next; (next = calendar_pop(calendar)); popped++) {
            struct event event = *next;
            const struct event *before = &last[event.place];
            assert_true(event.time >= start && event.time < start + lookahead);
            assert_true(event.time > before->time ||
                        (event.time == before->time &&
                         (event.key > before->key ||
                          (event.key == before->key && event.serial >= before->serial))));
            last[event.place] = event;
            balance -= hash_mix((uint64_t)event.time + event.serial);
            if (pushed < EVENTS) {
                uint32_t place = random_below(&random, PLACES);
                ps_t delay = random_delay(&random) + (place == event.place ? 1 : lookahead);
                event = (struct event){
                    event.time + delay, place, random_below(&random, 4), pushed++, {0}};
                balance += hash_mix((uint64_t)event.time + event.serial);
                calendar_push(calendar, event);
            }
        }
    }
    assert_int_equal(popped, EVENTS);
    assert_true(balance == 0);
    calendar_destroy(calendar);
}

TEST(every_event_comes_once_and_in_order)
{
    const ps_t lookaheads[] = {1, 3, 25000, 100000, INT64_C(1) << 40};
    for (size_t i = 0; i < COUNT_OF(lookaheads); i++) {
        check_order(lookaheads[i], i);
    }
}

TEST(ties_ignore_the_order_of_pushing)
{
    struct calendar *calendar = calendar_create(1, 100);
    const uint32_t keys[] = {3, 0, 4, 1, 2};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        calendar_push(calendar, (struct event){.time = 5, .key = keys[i]});
    }
    assert_true(calendar_open(calendar, PS_NEVER));

    for (uint32_t key = 0; key < COUNT_OF(keys); key++) {
        const struct event *event = calendar_pop(calendar);
        assert_true(event && event->key == key);
    }
    calendar_destroy(calendar);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_event_comes_once_and_in_order),
        cmocka_unit_test(ties_ignore_the_order_of_pushing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
