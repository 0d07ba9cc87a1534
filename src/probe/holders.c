// SPDX-License-Identifier: BSD-3-Clause
// Records who held each worker of a hypervisor and why: all totals, and the longest spans.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include <wattif/share.h>

#include "base/host.h"
#include "base/random.h"
#include "probe/guest.h"
#include "share/timeline.h"

// Past MOST_REASONS, each holder has one total for the rest, and past MOST_TOTALS all have one.
enum { MOST_SPANS = 4096, MOST_REASONS = 512, MOST_TOTALS = 768 };

struct total {
    char text[192];
    uint64_t count;
    double seconds;
};

struct tenure {
    struct total *total; // NULL for none
    int worker;
    double start_seconds;
    double end_seconds;
};

struct timeline {
    struct timeline *next;
    struct tenure open[WATTIF_MOST_WORKERS];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct book {
    struct timeline *timelines;
    struct map total_index;
    size_t total_count;
    size_t span_count;
    uint64_t moves;
    double shortest_seconds; // that is still kept
    struct total totals[MOST_TOTALS + 1];
    struct tenure spans[MOST_SPANS];
} * book;

static struct total *find_total(const char *holder, const char *reason, size_t most)
{
    uint64_t key = hash_text(hash_text(1, holder) + 1, reason);
    const uint64_t *index = map_find(&book->total_index, key);
    if (index) {
        return &book->totals[*index];
    }
    if (book->total_count >= most || !map_put(&book->total_index, key, book->total_count)) {
        return NULL;
    }
    struct total *total = &book->totals[book->total_count++];
    (void)snprintf(total->text, sizeof total->text, "%s: %s", holder, reason);
    return total;
}

static void keep(struct tenure tenure)
{
    while (book->span_count == MOST_SPANS) {
        book->shortest_seconds = MAX(1e-6, 1.5 * book->shortest_seconds);
        book->span_count = 0;
        for (const struct tenure *span = book->spans; span < book->spans + MOST_SPANS; span++) {
            if (span->end_seconds - span->start_seconds >= book->shortest_seconds) {
                book->spans[book->span_count++] = *span;
            }
        }
    }
    if (tenure.end_seconds - tenure.start_seconds >= book->shortest_seconds) {
        book->spans[book->span_count++] = tenure;
    }
}

static void end(struct tenure *tenure, double now)
{
    if (tenure->total) {
        tenure->end_seconds = MAX(now, tenure->start_seconds);
        tenure->total->count++;
        tenure->total->seconds += tenure->end_seconds - tenure->start_seconds;
        keep(*tenure);
    }
}

static struct scope part_of(struct scope process, const struct total *total)
{
    return scope_part(process, PART_DECISION, total->text);
}

static void report_total(struct run *piece, struct scope part, uint64_t count, double seconds)
{
    run_add(piece, (struct value){part, "visits", (double)count, SOURCE_MEASURED, ""});
    run_add(piece, (struct value){part, "wall_seconds", seconds, SOURCE_MEASURED, ""});
}

static void report_span(struct run *piece, struct scope process, struct tenure tenure)
{
    process.thread = tenure.worker;
    run_add_span(piece, (struct span){part_of(process, tenure.total), tenure.start_seconds,
                                      tenure.end_seconds});
}

static void report(struct run *piece)
{
    struct scope process = scope_of_rank(guest_get()->host.text, guest_get()->rank);
    pthread_mutex_lock(&lock);
    for (const struct total *total = book->totals; total <= book->totals + MOST_TOTALS; total++) {
        if (total->count > 0) {
            report_total(piece, part_of(process, total), total->count, total->seconds);
        }
    }
    for (size_t i = 0; i < book->span_count; i++) {
        report_span(piece, process, book->spans[i]);
    }
    double now = host_date_seconds();
    for (const struct timeline *timeline = book->timelines; timeline; timeline = timeline->next) {
        for (size_t i = 0; i < WATTIF_MOST_WORKERS; i++) {
            struct tenure tenure = timeline->open[i];
            if (tenure.total) {
                tenure.end_seconds = MAX(now, tenure.start_seconds);
                report_total(piece, part_of(process, tenure.total), 1,
                             tenure.end_seconds - tenure.start_seconds);
                report_span(piece, process, tenure);
            }
        }
    }
    run_measured(piece, process, "share_moves", (double)book->moves);
    pthread_mutex_unlock(&lock);
}

static void forget_parent(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    book = NULL;
}

static void *open_timeline(void)
{
    if (!guest_get()) {
        return NULL;
    }
    pthread_mutex_lock(&lock);
    bool is_first = !book && (book = calloc(1, sizeof *book));
    struct timeline *timeline = book ? calloc(1, sizeof *timeline) : NULL;
    if (timeline) {
        timeline->next = book->timelines;
        book->timelines = timeline;
    }
    if (is_first) {
        (void)snprintf(book->totals[MOST_TOTALS].text, sizeof book->totals->text,
                       "other contexts: other reasons");
    }
    pthread_mutex_unlock(&lock);
    if (is_first) {
        pthread_atfork(NULL, NULL, forget_parent);
        guest_add_reporter(report);
    }
    return timeline;
}

static void hold(void *handle, int worker, const char *holder, const char *reason)
{
    struct timeline *timeline = handle;
    double now = host_date_seconds();
    pthread_mutex_lock(&lock);
    if (book && worker < WATTIF_MOST_WORKERS) {
        struct total *total = find_total(holder, reason, MOST_REASONS);
        total = total ? total : find_total(holder, "other reasons", MOST_TOTALS);
        book->moves += timeline->open[worker].total != NULL;
        end(&timeline->open[worker], now);
        timeline->open[worker] =
            (struct tenure){total ? total : &book->totals[MOST_TOTALS], worker, now, now};
    }
    pthread_mutex_unlock(&lock);
}

static void close_timeline(void *handle)
{
    struct timeline *timeline = handle;
    double now = host_date_seconds();
    pthread_mutex_lock(&lock);
    for (struct timeline **link = book ? &book->timelines : NULL; link && *link;
         link = &(*link)->next) {
        if (*link == timeline) {
            *link = timeline->next;
            for (size_t i = 0; i < WATTIF_MOST_WORKERS; i++) {
                end(&timeline->open[i], now);
            }
            break;
        }
    }
    pthread_mutex_unlock(&lock);
    free(timeline);
}

const struct timeline_table wattif_timeline_table_1 = {open_timeline, hold, close_timeline};
