// SPDX-License-Identifier: BSD-3-Clause
// Which members of a fleet are worse than their past or their peers, or have not reported.
// The logarithm of a result is the sum of its host's level, its round's shift and noise. The shifts
// are judged as the fleet's series, and the hosts without them.
#include "analyse/health.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analyse/slowdown.h"

const char *const finding_kind_names[FINDING_KINDS] = {"past",    "peers", "failed",
                                                       "missing", "fleet", "overdue"};

enum { LEAST_FLEET = 5, LEAST_PEERS = 3, PEERS_WITHOUT_PAST = 10, ROUNDS_AGAINST_PEERS = 30 };
// The chances in one round, whatever the size of the fleet: 4% and 0.3% in 90 rounds.
static const double HOST_FALSE_ALARMS = 0.04 / 90;
static const double FLEET_FALSE_ALARMS = 0.003 / 90;
static const double HEALTHY_SPREAD = 0.014;
static const double PEER_DEVIATIONS = 4.2;
static const double OVERDUE_RHYTHMS = 1.5;

// The results above 0 of a track, or the shifts of the fleet.
struct member {
    const struct track *track;
    double *samples;
    const struct visit **visits;
    size_t count;
    double level;
};

// One variant at a time. The arrays have room for all visits, and for the fleet's.
struct check {
    const struct rounds *rounds;
    struct health_request request;
    struct health *health;
    bool is_out_of_memory;
    struct member *members;
    size_t member_count;
    struct member fleet;
    double *samples;
    const struct visit **visits;
    size_t sample_count;
    size_t *order;
    double *work;
};

static const struct visit *last_of(const struct track *track)
{
    return &track->visits[track->visit_count - 1];
}

static bool is_current(const struct member *member)
{
    return !member->track->is_left_behind &&
           member->visits[member->count - 1] == last_of(member->track);
}

static void report(struct check *check, struct finding finding)
{
    check->is_out_of_memory |= !ARRAY_PUSH(check->health->findings, finding);
}

static void report_slowdown(struct check *check, enum finding_kind kind,
                            const struct member *member, struct slowdown slowdown)
{
    report(check,
           (struct finding){
               kind, kind == FINDING_FLEET ? NULL : member->track->group, member->track->variant,
               exp(check->request.is_better_higher ? -slowdown.excess : slowdown.excess),
               slowdown.length, member->visits[member->count - slowdown.length]->started_seconds});
}

static struct moments bulk_of(struct check *check, const double *samples, size_t count)
{
    memcpy(check->work, samples, count * sizeof *samples);
    return moments_of_bulk(check->work, count);
}

static struct member next_member(const struct check *check, const struct track *track)
{
    return (struct member){track, &check->samples[check->sample_count],
                           &check->visits[check->sample_count], 0, 0};
}

static void gather(struct check *check, const struct track *tracks, size_t count)
{
    check->member_count = check->sample_count = 0;
    for (const struct track *track = tracks; track < tracks + count; track++) {
        struct member member = next_member(check, track);
        for (size_t i = 0; i < track->visit_count; i++) {
            double number = track->visits[i].number;
            if (number > 0) {
                member.visits[member.count] = &track->visits[i];
                member.samples[member.count++] =
                    check->request.is_better_higher ? -log(number) : log(number);
            }
        }
        check->members[check->member_count] = member;
        check->member_count += member.count > 0;
        check->sample_count += member.count;
    }
    check->fleet = next_member(check, tracks);
}

static int by_round(const void *a, const void *b, void *visits)
{
    size_t x = ((const struct visit **)visits)[*(const size_t *)a]->round;
    size_t y = ((const struct visit **)visits)[*(const size_t *)b]->round;
    return (x < y) - (x > y);
}

// A round with too few members to tell its shift keeps that of the one before.
static void take_out_shifts(struct check *check)
{
    for (size_t i = 0; i < check->member_count; i++) {
        struct member *member = &check->members[i];
        member->level = bulk_of(check, member->samples, member->count).mean;
        for (size_t s = 0; s < member->count; s++) {
            member->samples[s] -= member->level;
        }
    }
    size_t *order = check->order;
    for (size_t i = 0; i < check->sample_count; i++) {
        order[i] = i;
    }
    qsort_r(order, check->sample_count, sizeof *order, by_round, check->visits);
    double shift = 0;
    for (size_t first = 0, end = 0; first < check->sample_count; first = end) {
        for (;
             end < check->sample_count && by_round(&order[first], &order[end], check->visits) == 0;
             end++) {
            check->work[end - first] = check->samples[order[end]];
        }
        if (end - first >= LEAST_FLEET) {
            shift = moments_of_bulk(check->work, end - first).mean;
            check->fleet.visits[check->fleet.count] = check->visits[order[first]];
            check->fleet.samples[check->fleet.count++] = shift;
        }
        for (size_t i = first; i < end; i++) {
            check->samples[order[i]] -= shift;
        }
    }
}

static struct scatter scatter_among(struct check *check, const struct member *members, size_t count)
{
    size_t distances = 0;
    for (size_t i = 0; i < count; i++) {
        distances += distances_of(members[i].samples, members[i].count, check->work + distances);
    }
    struct scatter scatter = scatter_of(check->work, distances);
    // The shifts took some of the noise with them, and add their own to a sample that stands out.
    scatter.deviation *= check->fleet.count > 0 && members != &check->fleet
                             ? sqrt(1 + 2 / (double)check->member_count)
                             : 1;
    return scatter;
}

// All members' scatter is known far better, so its own counts only if that is clearly larger.
static struct scatter scatter_for(struct check *check, const struct member *member,
                                  struct scatter common)
{
    struct scatter own = scatter_among(check, member, 1);
    return own.deviation > common.deviation * (1 + 3 / sqrt(2 * own.freedom)) ? own : common;
}

static bool judge_past(struct check *check, enum finding_kind kind, const struct member *member,
                       struct scatter scatter, double false_alarms)
{
    struct trial trial = {scatter, false_alarms, check->request.is_better_higher};
    struct slowdown slowdown = slowdown_find(member->samples, member->count, trial, check->work);
    if (slowdown.length > 0) {
        report_slowdown(check, kind, member, slowdown);
    }
    return slowdown.length > 0;
}

static double recent_level(struct check *check, const struct member *member)
{
    size_t count = MIN(member->count, ROUNDS_AGAINST_PEERS);
    return member->level + bulk_of(check, member->samples + member->count - count, count).mean;
}

static void judge_peers(struct check *check, const struct member *member, struct moments peers,
                        double deviation)
{
    struct slowdown slowdown = {MIN(member->count, ROUNDS_AGAINST_PEERS),
                                recent_level(check, member) - peers.mean};
    double scale = fmax(sqrt(moments_variance(peers)),
                        hypot(HEALTHY_SPREAD, deviation / sqrt((double)slowdown.length)));
    if (slowdown.excess > PEER_DEVIATIONS * scale &&
        !slowdown_recovery(member->samples, member->count, slowdown, peers.mean - member->level,
                           deviation)) {
        report_slowdown(check, FINDING_PEERS, member, slowdown);
    }
}

static void judge_variant(struct check *check, double false_alarms)
{
    take_out_shifts(check);
    struct scatter common = scatter_among(check, check->members, check->member_count);
    double *levels = check->fleet.samples + check->fleet.count;
    size_t count = 0;
    for (size_t i = 0; i < check->member_count; i++) {
        levels[count] = recent_level(check, &check->members[i]);
        count += is_current(&check->members[i]);
    }
    struct moments peers = moments_of_bulk(levels, count);
    bool has_peers = count >= PEERS_WITHOUT_PAST ||
                     (count >= LEAST_PEERS && check->sample_count >= SLOWDOWN_LEAST_PAST * count);
    for (size_t i = 0; i < check->member_count; i++) {
        const struct member *member = &check->members[i];
        if (is_current(member)) {
            struct scatter scatter = scatter_for(check, member, common);
            check->health->count_with_past += member->count > SLOWDOWN_LEAST_PAST;
            check->health->count_with_peers += has_peers;
            if (!judge_past(check, FINDING_PAST, member, scatter, false_alarms) && has_peers) {
                judge_peers(check, member, peers, scatter.deviation);
            }
        }
    }
    if (count > 0) {
        judge_past(check, FINDING_FLEET, &check->fleet, scatter_among(check, &check->fleet, 1),
                   FLEET_FALSE_ALARMS);
    }
}

// A variant that nobody runs any more is not missed, unless its group has fallen silent. Nor is a
// track that came once, long ago or alone.
static void find_absent(struct check *check, const struct track *tracks, size_t count,
                        const struct map *active_groups)
{
    size_t active = 0;
    for (size_t i = 0; i < count; i++) {
        active += !tracks[i].is_left_behind;
    }
    for (const struct track *track = tracks; track < tracks + count; track++) {
        const struct visit *last = last_of(track);
        bool was_regular =
            track->visit_count > 1 || (last->round == 1 && 2 * active >= count && *last->campaign);
        if (!track->is_left_behind && isnan(last->number)) {
            report(check, (struct finding){FINDING_FAILED, track->group, track->variant, NAN, 1,
                                           last->started_seconds});
        } else if (track->is_left_behind && was_regular &&
                   (active > 0 || !map_find(active_groups, (uintptr_t)track->group))) {
            report(check, (struct finding){FINDING_MISSING, track->group, track->variant, NAN,
                                           last->round, last->started_seconds});
        }
    }
}

static void judge_all(struct check *check)
{
    const struct track *tracks = check->rounds->tracks.items;
    size_t count = check->rounds->tracks.count;
    struct map active_groups = {0};
    for (size_t i = 0; i < count; i++) {
        if (!tracks[i].is_left_behind) {
            check->is_out_of_memory |= !map_put(&active_groups, (uintptr_t)tracks[i].group, 1);
            check->health->current_count += !isnan(last_of(&tracks[i])->number);
        }
    }
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && tracks[end].variant == tracks[first].variant) {
            end++;
        }
        find_absent(check, &tracks[first], end - first, &active_groups);
        gather(check, &tracks[first], end - first);
        judge_variant(check, HOST_FALSE_ALARMS / fmax((double)check->health->current_count, 1));
    }
    map_clear(&active_groups);
}

static int by_group(const void *a, const void *b)
{
    const struct finding *x = a;
    const struct finding *y = b;
    int order = x->group && y->group ? strverscmp(x->group, y->group) : !y->group - !x->group;
    order = order ? order : (int)x->kind - (int)y->kind;
    return order ? order : strverscmp(x->variant, y->variant);
}

bool health_check(const struct rounds *rounds, struct health_request request, struct health *health)
{
    size_t room = 3 * rounds->visits.count + 1;
    struct member *members = calloc(rounds->tracks.count + 1, sizeof *members);
    struct check check = {
        rounds,
        request,
        health,
        .members = members,
        .samples = calloc(room, sizeof *check.samples),
        .visits = calloc(room, sizeof *check.visits),
        .order = calloc(room, sizeof *check.order),
        .work = calloc(room, sizeof *check.work),
    };
    check.is_out_of_memory =
        !check.members || !check.samples || !check.visits || !check.order || !check.work;
    if (!check.is_out_of_memory) {
        judge_all(&check);
    }
    health->is_overdue =
        rounds->count >= SLOWDOWN_LEAST_PAST &&
        request.now_seconds - rounds->newest_seconds > OVERDUE_RHYTHMS * rounds->rhythm_seconds;
    if (health->is_overdue && request.alerts_overdue) {
        report(&check, (struct finding){FINDING_OVERDUE, NULL, "", NAN, 0, rounds->newest_seconds});
    }
    if (health->findings.count > 0) {
        qsort(health->findings.items, health->findings.count, sizeof *health->findings.items,
              by_group);
    }
    free(members);
    free(check.samples);
    free(check.visits);
    free(check.order);
    free(check.work);
    return !check.is_out_of_memory;
}
