// SPDX-License-Identifier: BSD-3-Clause
// Opens the trace's counter at a thread's first reading, and closes it when the thread ends.
#include "probe/work_counter.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "sense/blocks.h"

struct work_counter {
    struct counters *counters;
    uint64_t reading[];
};

static struct event_list *events;
static pthread_key_t exit_key;
static _Thread_local struct work_counter *own;

static void close_own(void *unused)
{
    (void)unused;
    counters_close(own->counters);
    free(own);
    own = NULL;
}

static void resolve(void)
{
    const struct orders *orders = &guest_get()->orders;
    if (pthread_key_create(&exit_key, close_own) == 0) {
        events_resolve(orders->trace_event.text, orders->domains, &events, &(wattif_error){0});
    }
}

static bool open_own(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved = errno;
    pthread_once(&once, resolve);
    struct counters *counters =
        events ? counters_open(events, (struct counting){.target = COUNT_THREAD}) : NULL;
    if (counters) {
        own = calloc(1, sizeof *own + counters_width(counters) * sizeof *own->reading);
    }
    if (own) {
        own->counters = counters;
        pthread_setspecific(exit_key, own);
    } else {
        counters_close(counters);
    }
    errno = saved;
    return own;
}

struct count work_counter_read(bool is_last)
{
    if (!own && !open_own()) {
        return (struct count){NAN, SOURCE_UNAVAILABLE, {"its host does not know the event"}};
    }
    if (!is_last && events_are_blocks(events, 0) && blocks_why_unavailable()) {
        return (struct count){.source = SOURCE_MEASURED};
    }
    counters_read(own->counters, own->reading);
    return counters_count(own->counters, own->reading, 0);
}
