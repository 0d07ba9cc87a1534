// SPDX-License-Identifier: BSD-3-Clause
// Dividing events into sets that need no multiplexing, by trying them on the PMU.
#include <stdlib.h>
#include <string.h>

#include "sense/event_list.h"

enum { IN_EVERY_SET = -1, IN_NO_SET = -2 };

struct trial_group {
    size_t count;
    struct code codes[GROUP_MOST];
};

enum outcome { REFUSED, ACCEPTED, RAN };

static enum outcome try_group(const struct trial_group *group)
{
    int fds[GROUP_MOST];
    size_t opened = 0;
    for (; opened < group->count; opened++) {
        struct perf_event_attr attributes = code_attributes(group->codes[opened], !opened);
        fds[opened] = perf_open(&attributes, 0, opened ? fds[0] : -1);
        if (fds[opened] < 0) {
            break;
        }
    }
    enum outcome outcome = RAN;
    if (opened < group->count) {
        outcome = REFUSED;
    } else if (opened) {
        uint64_t words[READ_COUNTS + GROUP_MOST];
        bool is_read = perf_enable(fds[0]) && perf_read(fds[0], words, READ_COUNTS + opened);
        outcome = is_read && words[READ_RUNNING_NS] ? RAN : ACCEPTED;
    }
    while (opened) {
        perf_close(fds[--opened]);
    }
    return outcome;
}

static bool add_copies(struct trial_group *group, struct code code, unsigned copies)
{
    for (size_t i = 0; i < group->count; i++) {
        if (code_equals(group->codes[i], code)) {
            return true;
        }
    }
    if (copies >= GROUP_MOST - group->count) {
        return false;
    }
    for (unsigned i = 0; i < copies; i++) {
        group->codes[group->count++] = code;
    }
    return true;
}

struct division {
    const struct event_list *list;
    unsigned copies;
    bool *needs_counter; // by code: it is a hardware event, and opens
    int set_of[EVENTS_MOST];
};

static const struct term *terms_of(const struct event_list *list, size_t event)
{
    return list->terms.items + list->events.items[event].first_term;
}

static bool takes_counters(const struct division *division, size_t event)
{
    const struct named_event *named = &division->list->events.items[event];
    bool takes = false;
    for (size_t i = 0; i < named->term_count && !named->why_unavailable; i++) {
        const struct term *term = &terms_of(division->list, event)[i];
        for (size_t j = 0; j < term->count; j++) {
            takes |= division->needs_counter[term->codes[j]];
        }
    }
    return takes;
}

static bool fits_pmu(const struct division *division, int set, uint32_t pmu)
{
    const struct event_list *list = division->list;
    struct trial_group group = {0};
    for (size_t event = 0; event < list->events.count; event++) {
        size_t terms = division->set_of[event] == set ? list->events.items[event].term_count : 0;
        for (size_t i = 0; i < terms; i++) {
            const struct term *term = &terms_of(list, event)[i];
            for (size_t j = 0; j < term->count; j++) {
                struct code code = list->codes.items[term->codes[j]];
                if (division->needs_counter[term->codes[j]] &&
                    (!list->kinds.count || code_pmu(code) == pmu) &&
                    !add_copies(&group, code, division->copies)) {
                    return false;
                }
            }
        }
    }
    enum outcome outcome = try_group(&group);
    if (outcome != ACCEPTED || !list->kinds.count) {
        return outcome == RAN;
    }
    // It cannot run while we are on another kind of core. Leave room for the watchdog's cycles.
    struct code cycles = {.type = PERF_TYPE_HARDWARE, .domains = DOMAIN_USER};
    group.codes[group.count++] = code_on_pmu(cycles, pmu);
    return try_group(&group) != REFUSED;
}

static bool fits(const struct division *division, int set)
{
    const struct core_kinds *kinds = &division->list->kinds;
    for (size_t i = 0; i < MAX(kinds->count, 1); i++) {
        if (!fits_pmu(division, set, kinds->pmus[i])) {
            return false;
        }
    }
    return true;
}

// First fit, which keeps neighbours such as cycles and instructions together. Gives the number of
// sets. An event that is too large for the PMU gets a set of its own.
static int assign_sets(struct division *division)
{
    size_t count = division->list->events.count;
    for (size_t i = 0; i < count; i++) {
        division->set_of[i] = takes_counters(division, i) ? IN_NO_SET : IN_EVERY_SET;
    }
    int sets = 0;
    for (size_t i = 0; i < count; i++) {
        int *set = &division->set_of[i];
        if (*set == IN_NO_SET) {
            *set = 0;
            while (*set < sets && !fits(division, *set)) {
                ++*set;
            }
            sets += *set == sets;
        }
    }
    return MAX(sets, 1);
}

static char *names_in_set(const struct division *division, int set)
{
    size_t count = events_count(division->list);
    size_t bytes = 1;
    for (size_t i = 0; i < count; i++) {
        bytes += strlen(events_name(division->list, i)) + 1;
    }
    char *names = calloc(bytes, 1);
    char *end = names;
    for (size_t i = 0; names && i < count; i++) {
        if (division->set_of[i] == set || division->set_of[i] == IN_EVERY_SET) {
            end = stpcpy(stpcpy(end, end == names ? "" : ","), events_name(division->list, i));
        }
    }
    return names;
}

wattif_status events_split(const struct event_list *events, unsigned copies, event_sets *sets,
                           wattif_error *err)
{
    struct division division = {.list = events, .copies = MAX(copies, 1)};
    division.needs_counter = calloc(events->codes.count + 1, sizeof(bool));
    if (!division.needs_counter) {
        return error_no_memory(err);
    }
    for (size_t i = 0; i < events->codes.count; i++) {
        struct code code = events->codes.items[i];
        division.needs_counter[i] = code_needs_counter(code) && !code_try(code);
    }
    size_t count = (size_t)assign_sets(&division);
    free(division.needs_counter);

    event_sets made = {0};
    bool has_memory = ARRAY_RESERVE(made, count);
    for (; has_memory && made.count < count; made.count++) {
        made.items[made.count] = names_in_set(&division, (int)made.count);
        has_memory = made.items[made.count] != NULL;
    }
    if (!has_memory) {
        for (size_t i = 0; i < made.count; i++) {
            free(made.items[i]);
        }
        free(made.items);
        return error_no_memory(err);
    }
    *sets = made;
    return WATTIF_OK;
}
