// SPDX-License-Identifier: BSD-3-Clause
// libwattif's counters around any code.
#include <wattif/counters.h>

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "sense/counters.h"

struct wattif_counters {
    struct event_list *events;
    struct counters *counters;
    pid_t process;
    bool is_stopped;
    uint64_t *start; // a reading
    uint64_t *now;
    wattif_count counts[EVENTS_MOST];
    struct label notes[]; // for each count
};

static const wattif_count not_started = {"", NAN, WATTIF_COUNT_UNAVAILABLE,
                                         "the counters did not start"};

static bool open_counters(wattif_counters *self, wattif_counted counted)
{
    enum counted target = counted == WATTIF_THREAD ? COUNT_THREAD : COUNT_PROCESS;
    self->counters = counters_open(self->events, (struct counting){.target = target});
    size_t width = self->counters ? counters_width(self->counters) : 0;
    self->start = calloc(2 * width + 1, sizeof *self->start);
    if (!self->counters || !self->start) {
        return false;
    }
    self->now = self->start + width;
    self->process = getpid();
    // A rehearsal, so that the pages of our own code and data are not counted as the program's.
    wattif_counters_read(self);
    counters_read(self->counters, self->start);
    return true;
}

wattif_counters *wattif_counters_start(const char *events, wattif_counted counted,
                                       wattif_error *err)
{
    wattif_error ignored;
    err = err ? err : &ignored;
    unsigned domains;
    struct event_list *list;
    if (domains_parse(NULL, &domains, err) != WATTIF_OK ||
        events_resolve(events, domains, &list, err) != WATTIF_OK) {
        return NULL;
    }
    wattif_counters *self = calloc(1, sizeof *self + events_count(list) * sizeof *self->notes);
    if (self) {
        self->events = list;
        if (open_counters(self, counted)) {
            return self;
        }
        wattif_counters_free(self);
    } else {
        events_free(list);
    }
    (void)error_no_memory(err);
    return NULL;
}

size_t wattif_counters_size(const wattif_counters *counters)
{
    return counters ? events_count(counters->events) : 0;
}

const wattif_count *wattif_counters_read(wattif_counters *counters)
{
    if (!counters || counters->is_stopped) {
        return counters ? counters->counts : &not_started;
    }
    counters_read(counters->counters, counters->now);
    for (size_t i = 0; i < counters_width(counters->counters); i++) {
        counters->now[i] -= counters->start[i];
    }
    bool is_forked = getpid() != counters->process;
    for (size_t i = 0; i < events_count(counters->events); i++) {
        struct count count = is_forked
                                 ? (struct count){NAN,
                                                  SOURCE_UNAVAILABLE,
                                                  {"the counters belong to the parent process"}}
                                 : counters_count(counters->counters, counters->now, i);
        wattif_count_source source = count.source == SOURCE_MEASURED    ? WATTIF_COUNT_MEASURED
                                     : count.source == SOURCE_ESTIMATED ? WATTIF_COUNT_ESTIMATED
                                                                        : WATTIF_COUNT_UNAVAILABLE;
        counters->notes[i] = count.note;
        counters->counts[i] = (wattif_count){events_name(counters->events, i), count.number, source,
                                             counters->notes[i].text};
    }
    return counters->counts;
}

const wattif_count *wattif_counters_stop(wattif_counters *counters)
{
    const wattif_count *counts = wattif_counters_read(counters);
    if (counters) {
        counters_stop(counters->counters);
        counters->is_stopped = true;
    }
    return counts;
}

void wattif_counters_free(wattif_counters *counters)
{
    if (counters) {
        counters_close(counters->counters);
        events_free(counters->events);
        free(counters->start);
        free(counters);
    }
}
