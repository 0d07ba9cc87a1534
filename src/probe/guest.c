// SPDX-License-Identifier: BSD-3-Clause
// What the preloaded library knows of the process it is in.
#include "probe/guest.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/host.h"
#include "record/launcher.h"
#include "record/piece.h"
#include "record/spool.h"

enum { MOST_REPORTERS = 8 };

static struct guest guest;
static struct event_list *events;
static _Thread_local struct counters *thread_counters;
static pthread_key_t exit_key;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void (*reporters[MOST_REPORTERS])(struct run *piece);
static size_t reporter_count;
static struct label piece_name;

static void stop_counters(void *counters)
{
    counters_stop(counters);
    thread_counters = NULL;
}

static void forget_parent(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    reporter_count = 0;
    piece_name = (struct label){0};
    if (thread_counters) {
        pthread_setspecific(exit_key, NULL);
        stop_counters(thread_counters);
    }
}

static void arrive(void)
{
    int saved = errno;
    const char *spool = getenv(SPOOL_VARIABLE);
    if (spool && orders_read(spool, &guest.orders) &&
        pthread_key_create(&exit_key, stop_counters) == 0) {
        struct launcher_place place = launcher_place();
        guest.host = host_name();
        guest.rank = place.size > 1 ? (int32_t)place.rank : SCOPE_ALL;
        guest.spool = strdup(spool);
        pthread_atfork(NULL, NULL, forget_parent);
    }
    errno = saved;
}

struct guest *guest_get(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, arrive);
    return guest.spool ? &guest : NULL;
}

static void resolve_events(void)
{
    int saved = errno;
    wattif_error err;
    if (guest_get()) {
        events_resolve(guest.orders.events, guest.orders.domains, &events, &err);
    }
    errno = saved;
}

const struct event_list *guest_events(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, resolve_events);
    return events;
}

struct counters *guest_thread_counters(void)
{
    if (!thread_counters && guest_events()) {
        int saved = errno;
        thread_counters = counters_open(events, (struct counting){.target = COUNT_THREAD});
        pthread_setspecific(exit_key, thread_counters);
        errno = saved;
    }
    return thread_counters;
}

void guest_add_reporter(void (*report)(struct run *piece))
{
    pthread_mutex_lock(&lock);
    if (reporter_count < MOST_REPORTERS) {
        reporters[reporter_count++] = report;
    }
    pthread_mutex_unlock(&lock);
}

// rank.c calls it at exit.
void guest_write(void)
{
    int saved = errno;
    pthread_mutex_lock(&lock);
    if (reporter_count > 0 && guest.spool) {
        if (!*piece_name.text) {
            piece_name = piece_own_name("process");
        }
        struct run piece = {0};
        for (size_t i = 0; i < reporter_count; i++) {
            reporters[i](&piece);
        }
        piece_write(&piece, guest.spool, piece_name.text);
        run_clear(&piece);
    }
    pthread_mutex_unlock(&lock);
    errno = saved;
}
