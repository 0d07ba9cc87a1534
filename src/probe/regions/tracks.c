// SPDX-License-Identifier: BSD-3-Clause
// The tracks of all threads, from a process's first region to its exit.
#include "probe/regions/tracks.h"

#include <errno.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "probe/guest.h"
#include "probe/own_pages.h"
#include "probe/regions/background.h"
#include "probe/regions/report.h"
#include "probe/regions/sensors.h"
#include "probe/regions/symbols.h"
#include "record/piece.h"

enum { MOST_THREAD_NUMBERS = 512 };

_Thread_local struct track *tracks_own __attribute__((tls_model("initial-exec")));
static struct track never_ready;
static pthread_key_t exit_key;
static bool is_measured;

// A forked child starts these afresh.
static struct process {
    pthread_mutex_t lock;
    pid_t pid; // 0 until the first track
    _Atomic(struct track *) tracks;
    int32_t last_thread;
    atomic_bool shares_numbers;
    struct spool_reading start;

    pthread_mutex_t writing_lock;
    struct label piece_name;
    bool has_written_last;
} process = {.lock = PTHREAD_MUTEX_INITIALIZER, .writing_lock = PTHREAD_MUTEX_INITIALIZER};

// A piece of its own, so that saving it in mid-run involves nothing else that measures here.
static void write_piece(bool is_last)
{
    pthread_mutex_lock(&process.writing_lock);
    if (!process.has_written_last) {
        struct run piece = {0};
        report_tracks(&piece, LOAD(process.tracks), process.start);
        sensors_report(&piece);
        if (process.shares_numbers) {
            notes_add(&piece.notes,
                      "over %d threads had regions, so later ones share the numbers of ended ones",
                      MOST_THREAD_NUMBERS);
        }
        if (!is_last) {
            notes_add(&piece.notes, "a process ended without calling exit, so its regions, "
                                    "metrics and sensors are as it last saved them");
        }
        piece_write(&piece, guest_get()->spool, process.piece_name.text);
        run_clear(&piece);
        process.has_written_last = is_last;
    }
    pthread_mutex_unlock(&process.writing_lock);
}

// So that a killed program leaves most of what it measured. It grows rarer as the run grows
// longer, because thousands of ranks may share the spool's file system.
static double save(void)
{
    uint64_t before_ns = clock_ns(CLOCK_MONOTONIC);
    write_piece(false);
    double cost_seconds = (double)(clock_ns(CLOCK_MONOTONIC) - before_ns) / 1e9;
    double age_seconds = (double)(before_ns - process.start.steady_ns) / 1e9;
    double pause_seconds = MAX(age_seconds / 20, cost_seconds * 200);
    return MAX(pause_seconds, 1);
}

__attribute__((destructor)) static void end_open_visits(void)
{
    struct track *track = tracks_own ? tracks_take() : NULL;
    if (track) {
        track_read_if_counting(track);
        track_unwind_to(track, track->root);
    }
    tracks_ignore_thread();
}

// As late as can be, so that the work is not among a rank's counts.
__attribute__((destructor(101))) static void write_last_piece(void)
{
    if (process.pid != 0 && process.pid == getpid()) {
        write_piece(true);
    }
}

static void vacate(void *own)
{
    struct track *track = own;
    tracks_ignore_thread();
    if (!LOAD(track->is_ready)) {
        return;
    }
    // The thread's counters have been stopped already.
    for (struct node *node = track->current; node != track->root; node = node->parent) {
        STORE(node->lacks_counts, true);
    }
    track_unwind_to(track, track->root);
    pthread_mutex_lock(&process.lock);
    track->is_vacant = true;
    pthread_mutex_unlock(&process.lock);
}

static void forget_parent(void)
{
    process = (struct process){.lock = PTHREAD_MUTEX_INITIALIZER,
                               .writing_lock = PTHREAD_MUTEX_INITIALIZER};
    tracks_own = NULL;
    pthread_setspecific(exit_key, NULL);
    background_forget();
    sensors_forget();
    symbols_forget();
}

static void prepare(void)
{
    is_measured = guest_get() && pthread_key_create(&exit_key, vacate) == 0 &&
                  pthread_atfork(NULL, NULL, forget_parent) == 0;
    if (is_measured) {
        clock_choose();
    }
}

// Our code, and the stack that it will need, must not be touched first inside a region.
__attribute__((noinline)) static void touch_pages(struct track *track)
{
    volatile char stack[2 * SMALLEST_PAGE_BYTES];
    for (size_t i = 0; i < sizeof stack; i += SMALLEST_PAGE_BYTES / 4) {
        stack[i] = 0;
    }
    own_pages_touch();
    track_read_counters(track);
    clock_ticks();
}

static struct track *reuse_track(struct counters *counters)
{
    for (struct track *track = LOAD(process.tracks); track; track = track->next) {
        if (track->is_vacant && track->width == (counters ? counters_width(counters) : 0)) {
            track->is_vacant = false;
            track->counters = counters;
            process.shares_numbers = true;
            return track;
        }
    }
    return NULL;
}

static struct track *add_track(struct counters *counters)
{
    struct track *track = track_create(counters);
    if (track) {
        track->thread = syscall(SYS_gettid) == process.pid ? 0 : ++process.last_thread;
        track->is_traced = guest_get()->orders.traces;
        track->next = LOAD(process.tracks);
        STORE(process.tracks, track);
    }
    return track;
}

static struct track *find_track(void)
{
    struct counters *counters = guest_get()->orders.names_events ? guest_thread_counters() : NULL;
    pthread_mutex_lock(&process.lock);
    if (process.pid == 0) {
        process.pid = getpid();
        process.start = clock_reading();
        process.piece_name = piece_own_name("regions");
        background_start(save, 1);
    }
    struct track *track = process.last_thread >= MOST_THREAD_NUMBERS ? reuse_track(counters) : NULL;
    track = track ? track : add_track(counters);
    pthread_mutex_unlock(&process.lock);
    return track;
}

struct track *tracks_join(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int saved = errno;
    tracks_ignore_thread();
    pthread_once(&once, prepare);
    struct track *track = is_measured ? find_track() : NULL;
    if (track) {
        pthread_setspecific(exit_key, track);
        if (track->width > 0) {
            touch_pages(track);
        }
        tracks_release(track);
        tracks_own = track;
    }
    errno = saved;
    return tracks_own;
}

void tracks_ignore_thread(void)
{
    tracks_own = &never_ready;
}
