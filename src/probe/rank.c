// SPDX-License-Identifier: BSD-3-Clause
// Counts a rank from as early as it can be told from other processes, and makes its piece.
#include "probe/rank.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "probe/block_totals.h"
#include "probe/inside.h"
#include "probe/loader.h"
#include "probe/own_pages.h"
#include "probe/watcher.h"
#include "record/usage.h"

// Null unless the process started with an MPI library, which the dynamic linker tells us for free.
extern int PMPI_Comm_rank(void) __attribute__((weak));

static pid_t counted_pid;
static struct counters *counters;
static uint64_t *reading;
static bool has_missed_threads;
static int watcher_failure;

static int world_size;
static bool is_outside_tree;
static rank_reporter *report_calls; // NULL in the first piece

static bool has_other_threads(void)
{
    struct stat tasks;
    return stat("/proc/self/task", &tasks) == 0 && tasks.st_nlink > 3;
}

// The rank's counters come last, so as to count none of the rest.
static void arrive(void)
{
    const struct guest *guest = guest_get();
    if (!guest) {
        return;
    }
    int saved = errno;
    watcher_failure = watcher_start(guest);
    inside_start();
    if (inside_is_counting()) {
        own_pages_touch();
    }
    if (guest->orders.counts_ranks && guest_events()) {
        has_missed_threads = has_other_threads();
        counted_pid = getpid();
        counters = counters_open(guest_events(), (struct counting){.target = COUNT_PROCESS});
        reading = counters ? calloc(counters_width(counters) + 1, sizeof *reading) : NULL;
    }
    errno = saved;
}

void rank_arrive(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, arrive);
}

__attribute__((constructor)) static void arrive_early(void)
{
    if (PMPI_Comm_rank) {
        rank_arrive();
    }
    block_totals_start();
}

static void report_usage(struct run *piece, struct scope scope)
{
    struct rusage usages[2];
    getrusage(RUSAGE_SELF, &usages[0]);
    getrusage(RUSAGE_CHILDREN, &usages[1]);
    usage_report(usages, COUNT_OF(usages), piece, scope);
}

static void report_no_counts(struct run *piece, struct scope scope, const char *reason)
{
    const struct event_list *events = guest_events();
    for (size_t i = 0; events && i < events_count(events); i++) {
        run_unavailable(piece, scope, events_name(events, i), reason);
    }
}

// The first piece is read only if no later one has replaced it.
static void report_death(struct run *piece, struct scope scope, bool counts_ranks)
{
    static const char reason[] = "a rank was killed before it could report";
    static const char *const of_calls[] = {"mpi_seconds", "mpi_calls", "mpi_bytes_sent",
                                           "mpi_window_seconds"};
    static const char *const of_usage[] = {"cpu_seconds", "user_seconds", "system_seconds",
                                           "max_rss_bytes"};
    run_measured(piece, scope, "mpi_finished", 0);
    for (size_t i = 0; i < COUNT_OF(of_calls); i++) {
        run_unavailable(piece, scope, of_calls[i], reason);
    }
    inside_report_unavailable(piece, scope, reason);
    if (counts_ranks) {
        for (size_t i = 0; i < COUNT_OF(of_usage); i++) {
            run_unavailable(piece, scope, of_usage[i], reason);
        }
        report_no_counts(piece, scope, reason);
    }
}

static void report_life(struct run *piece, struct scope scope, bool counts_ranks)
{
    // Back to back, so that their difference has nothing of ours.
    bool is_counted = reading && counted_pid == getpid();
    inside_catch_up();
    if (is_counted) {
        counters_read(counters, reading);
        counters_report(counters, reading, piece, scope, "");
    } else if (counts_ranks) {
        report_no_counts(piece, scope, "the events could not be opened in a rank");
    }
    if (counts_ranks) {
        report_usage(piece, scope);
    }
    inside_report(piece, scope);
    report_calls(piece, scope);
}

static void report_rank(struct run *piece)
{
    const struct guest *guest = guest_get();
    struct scope scope = scope_of_rank(guest->host.text, guest->rank);
    (report_calls ? report_life : report_death)(piece, scope, guest->orders.counts_ranks);
    if (guest->orders.counts_ranks) {
        run_measured(piece, scope, "outside_tree", is_outside_tree);
    }
    run_measured(piece, scope, "max_mpi_ranks", world_size);
    run_set_fact(piece, "", "mpi", loader_mpi_version());
    if (has_missed_threads) {
        notes_add(&piece->notes, "the ranks' counts leave out threads that libraries started "
                                 "first; to count those too, put wattif after the launcher");
    }
    if (watcher_failure) {
        notes_add(&piece->notes, "%s was not watched, because its monitor did not start: %s",
                  guest->host.text, strerror(watcher_failure));
    }
}

void rank_begin(int rank, int size, rank_reporter *report)
{
    struct guest *guest = guest_get();
    guest->rank = rank;
    world_size = size;
    is_outside_tree = guest->orders.counts_ranks && !orders_come_from_ancestor(&guest->orders);
    guest_add_reporter(report_rank);
    guest_write();
    report_calls = report;
}

// After the program's destructors, and before the regions write their piece: that is our work.
__attribute__((destructor(102))) static void depart(void)
{
    int saved = errno;
    bool is_counted = inside_enter();
    block_totals_finish();
    guest_write();
    if (is_counted) {
        inside_leave();
    }
    watcher_stop();
    errno = saved;
}
