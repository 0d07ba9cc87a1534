// SPDX-License-Identifier: BSD-3-Clause
// From a reading to the count of each event, and how far it can be trusted.
#include <math.h>
#include <stdlib.h>

#include "sense/counter_set.h"

// The PMUs of a hybrid CPU are read one after the other, so their times never quite add up.
#define HYBRID_SLACK_SHARE 0.005
#define HYBRID_SLACK_NS 50e3

struct term_count {
    const char *why_unavailable;
    double number;
    double share;    // of the time, in which it was counted
    bool is_partial; // some kind of core lacks the event
};

static double word_of(const uint64_t *reading, const struct counter *counter, size_t word)
{
    return (double)(int64_t)reading[counter->word + word];
}

static struct term_count count_term(const struct counters *counters, const uint64_t *reading,
                                    const struct term *term)
{
    struct term_count sum = {.share = 1};
    double enabled_ns = 0;
    double running_ns = 0;
    size_t counted = 0;
    const char *why = NULL;
    bool is_timed = true;
    for (size_t i = 0; i < term->count; i++) {
        const struct counter *counter = &counters->each[term->codes[i]];
        const char *why_not = counter->blocks ? blocks_why_unavailable() : counter->why_unavailable;
        if (why_not) {
            why = why_not;
            continue;
        }
        counted++;
        is_timed = !counter->is_from_rusage;
        sum.number += word_of(reading, counter, WORD_COUNT);
        enabled_ns = fmax(enabled_ns, word_of(reading, counter, WORD_ENABLED_NS));
        running_ns += word_of(reading, counter, WORD_RUNNING_NS);
    }
    const struct event_list *list = counters->events;
    bool is_hardware = code_needs_counter(list->codes.items[term->codes[0]]);
    double slack_ns =
        list->kinds.count ? fmax(HYBRID_SLACK_NS, HYBRID_SLACK_SHARE * enabled_ns) : 0;
    if (!counted) {
        sum.why_unavailable = why;
    } else if (is_timed && enabled_ns == 0 && counters->counting.target == COUNT_CHILD) {
        sum.why_unavailable = "the program did not start, or is setuid";
    } else if (is_hardware && enabled_ns > 0 && running_ns <= 0) {
        sum.why_unavailable = counted < list->kinds.count
                                  ? "it never ran on the kind of core that has this event"
                                  : "never scheduled: other events had the hardware counters";
    } else if (is_hardware && running_ns < enabled_ns - slack_ns) {
        sum.share = running_ns / enabled_ns;
        // What one kind of core does says little of another.
        sum.is_partial = counted < list->kinds.count;
        sum.number /= sum.is_partial ? 1 : sum.share;
    }
    return sum;
}

static struct count unavailable(const char *why)
{
    return (struct count){NAN, SOURCE_UNAVAILABLE, label_format("%s", why)};
}

struct count counters_count(const struct counters *counters, const uint64_t *reading, size_t index)
{
    const struct named_event *event = &counters->events->events.items[index];
    if (event->why_unavailable) {
        return unavailable(event->why_unavailable);
    }
    double number = 0;
    double share = 1;
    bool is_partial = false;
    for (size_t i = 0; i < event->term_count; i++) {
        const struct term *term = &counters->events->terms.items[event->first_term + i];
        struct term_count part = count_term(counters, reading, term);
        if (part.why_unavailable) {
            return unavailable(part.why_unavailable);
        }
        number += term->weight * part.number;
        share = fmin(share, part.share);
        is_partial |= part.is_partial;
    }
    struct count count = {.number = round(fmax(number, 0)), .source = SOURCE_ESTIMATED};
    double percent = fmin(fmax(round(100 * share), 1), 99);
    if (is_partial) {
        count.note = label_format(
            "a lower bound: not every kind of core has it; counted %.0f%% of the time", percent);
    } else if (share < 1) {
        count.note = label_format("multiplexed: counted %.0f%% of the time", percent);
    } else if (number < 0) {
        count.note = label_format("a difference of counts that came out below zero");
    } else {
        count.source = SOURCE_MEASURED;
    }
    return count;
}

void counters_report(const struct counters *counters, const uint64_t *reading, struct run *run,
                     struct scope scope, const char *suffix)
{
    for (size_t i = 0; i < events_count(counters->events); i++) {
        if (counters->counting.target != COUNT_THREAD && events_are_blocks(counters->events, i)) {
            continue;
        }
        struct count count = counters_count(counters, reading, i);
        char *name = text_format("%s%s", events_name(counters->events, i), suffix);
        if (name) {
            run_put(run, (struct value){scope, name, count.number, count.source, count.note.text});
        }
        run->is_out_of_memory |= !name;
        free(name);
    }
}
