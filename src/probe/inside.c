// SPDX-License-Identifier: BSD-3-Clause
// Reads a thread's counters around each MPI call. The readings enclose all of the probe's own work,
// so that none of it passes for the program's.
#include "probe/inside.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/host.h"

#define INSIDE_MPI "_inside_mpi"

// Unless the user has named the events, reading them may cost this much, and a 100th of the time.
enum { ALLOWANCE_NS = 5000000, ELAPSED_PER_COST = 100 };

// A thread's. Each of its three readings is the CPU time, and then the counters' words.
struct account {
    struct account *older;
    struct counters *counters;
    size_t width;
    uint64_t *entered;
    uint64_t *left;
    uint64_t sum[];
};

static atomic_bool is_counting;
static _Atomic(const char *) why_stopped;
static _Thread_local struct account *own;
static _Thread_local bool is_inside;
static _Atomic(struct account *) newest;

static bool has_budget;
static uint64_t started_ns;
static uint64_t call_cost_ns;
static atomic_uint_least64_t spent_ns;
static atomic_uint_least64_t budget_ns; // as of its last raise

static void stop(const char *reason)
{
    why_stopped = reason;
    is_counting = false;
}

static void spend(uint64_t cost_ns)
{
    if (!has_budget) {
        return;
    }
    uint64_t spent = atomic_fetch_add(&spent_ns, cost_ns) + cost_ns;
    if (spent > budget_ns) {
        budget_ns = ALLOWANCE_NS + (host_clock_ns(CLOCK_MONOTONIC) - started_ns) / ELAPSED_PER_COST;
        if (spent > budget_ns) {
            stop("reading the counters at each MPI call would slow this program by more than 1%; "
                 "name the events with --events to accept that");
        }
    }
}

static bool open_account(void)
{
    int saved = errno;
    uint64_t from_ns = host_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    struct counters *counters = guest_thread_counters();
    size_t width = counters ? 1 + counters_width(counters) : 0;
    own = counters ? calloc(1, sizeof *own + 3 * width * sizeof *own->sum) : NULL;
    errno = saved;
    if (!own) {
        stop("the events could not be opened in each thread that called MPI");
        return false;
    }
    *own = (struct account){newest, counters, width, own->sum + width, own->sum + 2 * width};
    while (!atomic_compare_exchange_weak(&newest, &own->older, own)) {
    }
    spend(host_clock_ns(CLOCK_THREAD_CPUTIME_ID) - from_ns);
    return true;
}

static void read_on_entry(void)
{
    counters_read(own->counters, own->entered + 1);
    own->entered[0] = host_clock_ns(CLOCK_THREAD_CPUTIME_ID);
}

static void read_on_leaving(void)
{
    own->left[0] = host_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    counters_read(own->counters, own->left + 1);
}

static void add_difference(void)
{
    for (size_t i = 0; i < own->width; i++) {
        own->sum[i] += own->left[i] - own->entered[i];
    }
}

// Timing every reading would charge it with whatever interrupted it.
static uint64_t least_call_cost_ns(void)
{
    uint64_t least_ns = UINT64_MAX;
    for (int attempt = 0; attempt < 8; attempt++) {
        uint64_t from_ns = host_clock_ns(CLOCK_MONOTONIC);
        read_on_entry();
        read_on_leaving();
        uint64_t cost_ns = host_clock_ns(CLOCK_MONOTONIC) - from_ns;
        least_ns = MIN(least_ns, cost_ns);
    }
    return least_ns;
}

static void forget_parent(void)
{
    stop("the rank was forked from another process that has MPI, and did not exec");
}

void inside_start(void)
{
    const struct orders *orders = &guest_get()->orders;
    if (orders->traces && !orders->names_events) {
        stop("reading the counters at each MPI call would distort the trace; name the events with "
             "--events to accept that");
    } else if (open_account()) {
        call_cost_ns = least_call_cost_ns();
        started_ns = host_clock_ns(CLOCK_MONOTONIC);
        has_budget = !orders->names_events;
        pthread_atfork(NULL, NULL, forget_parent);
        is_counting = true;
    }
}

bool inside_is_counting(void)
{
    return is_counting;
}

bool inside_enter(void)
{
    if (!is_counting || is_inside || (!own && !open_account())) {
        return false;
    }
    is_inside = true;
    read_on_entry();
    spend(call_cost_ns);
    return true;
}

void inside_leave(void)
{
    read_on_leaving();
    add_difference();
    is_inside = false;
}

void inside_catch_up(void)
{
    if (is_inside) {
        read_on_leaving();
        add_difference();
        memcpy(own->entered, own->left, own->width * sizeof *own->left);
    }
}

void inside_report_unavailable(struct run *piece, struct scope scope, const char *reason)
{
    run_unavailable(piece, scope, "cpu_seconds" INSIDE_MPI, reason);
    const struct event_list *events = guest_events();
    for (size_t i = 0; events && i < events_count(events); i++) {
        run_unavailable(piece, scope, label_format("%s" INSIDE_MPI, events_name(events, i)).text,
                        reason);
    }
}

// counters_report would replace what the other threads have counted.
static void add_account(const struct account *account, struct run *piece, struct scope scope)
{
    struct run counted = {0};
    run_measured(&counted, scope, "cpu_seconds" INSIDE_MPI, (double)account->sum[0] / 1e9);
    counters_report(account->counters, account->sum + 1, &counted, scope, INSIDE_MPI);
    for (size_t i = 0; i < counted.values.count; i++) {
        run_add(piece, counted.values.items[i]);
    }
    piece->is_out_of_memory |= counted.is_out_of_memory;
    run_clear(&counted);
}

void inside_report(struct run *piece, struct scope scope)
{
    if (why_stopped) {
        inside_report_unavailable(piece, scope, why_stopped);
        return;
    }
    for (const struct account *account = newest; account; account = account->older) {
        add_account(account, piece, scope);
    }
}
