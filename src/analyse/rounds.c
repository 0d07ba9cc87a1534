// SPDX-License-Identifier: BSD-3-Clause
// The results of a recurring test, sorted into tracks of like runs and into rounds, such as nights.
#include "analyse/rounds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/statistics.h"

static const double LONGEST_CAMPAIGN_SECONDS = 12 * 3600;
static const double LONGEST_VISIT_SECONDS = 6 * 3600;
// Runs in quicker succession are taken for one round's, in which hosts may take turns.
static const double SHORTEST_RHYTHM_SECONDS = 600;

void rounds_add(struct rounds *rounds, struct result result)
{
    result.group = run_text(&rounds->texts, result.group);
    result.variant = run_text(&rounds->texts, result.variant);
    result.campaign = run_text(&rounds->texts, result.campaign);
    rounds->texts.is_out_of_memory |= !ARRAY_PUSH(rounds->results, result);
}

static int by_track(const void *a, const void *b)
{
    const struct result *x = a;
    const struct result *y = b;
    return x->variant != y->variant ? strcmp(x->variant, y->variant)
           : x->group != y->group   ? strcmp(x->group, y->group)
                                    : (x->started_seconds > y->started_seconds) -
                                        (x->started_seconds < y->started_seconds);
}

static bool share_track(const struct result *a, const struct result *b)
{
    return a->variant == b->variant && a->group == b->group;
}

// The pause of a track in which a moment most likely falls: between rounds, not repetitions.
static double long_pause_seconds(const struct rounds *rounds, double *work)
{
    size_t count = 0;
    double total = 0;
    for (size_t i = 1; i < rounds->results.count; i++) {
        const struct result *result = &rounds->results.items[i];
        if (share_track(result - 1, result)) {
            work[count] = result->started_seconds - result[-1].started_seconds;
            total += work[count++];
        }
    }
    median_of(work, count);
    for (double longer = 0; count > 0; count--) {
        longer += work[count - 1];
        if (longer >= total / 2) {
            return work[count - 1];
        }
    }
    return 0;
}

static void make_visits(struct rounds *rounds, double *work)
{
    double span_seconds = fmin(long_pause_seconds(rounds, work) / 4, LONGEST_VISIT_SECONDS);
    const struct result *results = rounds->results.items;
    const struct result *end = results + rounds->results.count;
    for (const struct result *next = results; next < end;) {
        const struct result *first = next;
        double until =
            first->started_seconds + (*first->campaign ? LONGEST_CAMPAIGN_SECONDS : span_seconds);
        size_t count = 0;
        do {
            work[count] = next->number;
            count += !isnan(next->number);
            rounds->newest_seconds = fmax(rounds->newest_seconds, next->started_seconds);
        } while (++next < end && share_track(first, next) && next->campaign == first->campaign &&
                 next->started_seconds <= until);
        struct visit *visit = &rounds->visits.items[rounds->visits.count++];
        if (first == results || !share_track(first - 1, first)) {
            rounds->tracks.items[rounds->tracks.count++] =
                (struct track){first->group, first->variant, visit, 0, false};
        }
        *visit = (struct visit){rounds->tracks.count - 1, SIZE_MAX, first->campaign,
                                first->started_seconds, median_of(work, count)};
        rounds->tracks.items[visit->track].visit_count++;
    }
    size_t count = 0;
    for (size_t i = 1; i < rounds->visits.count; i++) {
        const struct visit *visit = &rounds->visits.items[i];
        work[count] = visit->started_seconds - visit[-1].started_seconds;
        count += visit->track == visit[-1].track;
    }
    rounds->rhythm_seconds = median_of(work, count);
}

static int by_age(const void *a, const void *b)
{
    const struct visit *x = *(const struct visit *const *)a;
    const struct visit *y = *(const struct visit *const *)b;
    int order =
        (x->started_seconds < y->started_seconds) - (x->started_seconds > y->started_seconds);
    return order ? order : (x < y) - (x > y);
}

// Going back in time, a round ends with its campaign, or at a pause, or where a track comes again.
static void number_rounds(struct rounds *rounds, struct visit **order)
{
    for (size_t i = 0; i < rounds->visits.count; i++) {
        order[i] = &rounds->visits.items[i];
    }
    qsort(order, rounds->visits.count, sizeof *order, by_age);
    for (size_t i = 0; i < rounds->visits.count; i++) {
        struct visit *visit = order[i];
        const struct track *track = &rounds->tracks.items[visit->track];
        bool is_again =
            visit + 1 < track->visits + track->visit_count && visit[1].round + 1 == rounds->count;
        rounds->count +=
            i == 0 || is_again || visit->campaign != order[i - 1]->campaign ||
            (!*visit->campaign &&
             order[i - 1]->started_seconds - visit->started_seconds > rounds->rhythm_seconds / 3);
        visit->round = rounds->count - 1;
    }
}

// A track is left behind once its time has passed, or half of its round has come again. So one host
// that is tried again by day does not leave all the others behind.
static void mark_left_behind(struct rounds *rounds, double *staying)
{
    memset(staying, 0, rounds->count * sizeof *staying);
    for (size_t i = 0; i < rounds->visits.count; i++) {
        const struct visit *visit = &rounds->visits.items[i];
        staying[visit->round] += 0.5;
        if (i > 0 && visit->round == 0 && visit[-1].track == visit->track) {
            staying[visit[-1].round]--;
        }
    }
    for (size_t i = 0; i < rounds->tracks.count; i++) {
        struct track *track = &rounds->tracks.items[i];
        const struct visit *last = &track->visits[track->visit_count - 1];
        double silence_seconds = rounds->newest_seconds - last->started_seconds;
        track->is_left_behind =
            last->round > 0 &&
            (*last->campaign || rounds->rhythm_seconds > SHORTEST_RHYTHM_SECONDS) &&
            (staying[last->round] <= 0 || silence_seconds > 0.75 * rounds->rhythm_seconds);
    }
}

bool rounds_finish(struct rounds *rounds)
{
    size_t count = rounds->results.count;
    rounds->visits.count = rounds->tracks.count = rounds->count = 0;
    rounds->rhythm_seconds = NAN;
    double *work = calloc(count + 1, sizeof *work);
    struct visit **order = calloc(count + 1, sizeof *order);
    bool ok = work && order && !rounds->texts.is_out_of_memory &&
              ARRAY_RESERVE(rounds->visits, count) && ARRAY_RESERVE(rounds->tracks, count);
    if (ok && count > 0) {
        qsort(rounds->results.items, count, sizeof *rounds->results.items, by_track);
        make_visits(rounds, work);
        number_rounds(rounds, order);
        mark_left_behind(rounds, work);
    }
    free(work);
    free(order);
    return ok;
}

void rounds_clear(struct rounds *rounds)
{
    free(rounds->results.items);
    free(rounds->visits.items);
    free(rounds->tracks.items);
    run_clear(&rounds->texts);
    *rounds = (struct rounds){0};
}
