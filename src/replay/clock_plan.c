// SPDX-License-Identifier: BSD-3-Clause
// Finds a clock for each rank by trying plans in the replay, and keeps the cheapest that holds.
#include "replay/clock_plan.h"

// Waiting is not all slack: it may be a message's flight, the answer to the rank's own work, or
// another iteration's imbalance. So each step is checked:
//  1. Every rank computes as long as its job's busiest. That is the best plan where the imbalance
//     is steady, and then the search is over.
//  2. Else bisection finds a lower level to which the ranks can be filled up.
//  3. That level may be held down by a few light ranks on the critical path. So groups of ranks
//     try for step 1's clocks, and a group that fails is halved.

#include <stdlib.h>

#include "network/machine_power.h"

enum { LEVEL_STEPS = 6, MOST_FAILURES_IN_A_ROW = 8, MOST_GROUPS = 4 * CLOCK_PLAN_MOST_REPLAYS };

// Slowing even the busiest rank must cost next to nothing, or it would just use up the tolerance.
static const double OVERLAP_TOLERANCE = CLOCK_PLAN_TOLERANCE / 10;

// In seconds, at the machine's clock.
struct rank_slack {
    uint32_t rank;
    double computing;
    double waiting;
    double least_waiting; // in its job
    double most_waiting;
};

struct search {
    struct replay_request request;
    const struct replay_result *baseline;
    struct clock_plan *plan;
    double joules; // of the plan
    size_t rank_count;
    double *trial_hertz;
    struct rank_slack *slacks; // of the ranks that are not in the background
    size_t slack_count;
    wattif_status status;
    wattif_error *err;
};

// A run of `slacks`, and how much of the way to step 1's clocks it tries to go.
struct group {
    size_t first;
    size_t count;
    double reach;
};

enum outcome { OUTCOME_TOO_SLOW, OUTCOME_NO_GAIN, OUTCOME_KEPT };

wattif_status clock_plan_check(const struct machine *machine, wattif_error *err)
{
    if (isnan(machine->power.core_watts)) {
        return error_set(err, WATTIF_EINPUT,
                         "a clock plan needs the cores' power; give it as in --set power.core=4W, "
                         "or use --power with runs at several clocks");
    }
    return machine_check_clock(machine, machine_hertz(machine), err);
}

// What no clock changes is left out, since not every process knows it.
static double cost_of(struct joules joules)
{
    return joules.nodes + quantity_or(joules.network, 0);
}

static void add_slacks(struct search *search, const struct job_result *job, uint32_t first_rank)
{
    struct rank_slack *slacks = search->slacks + search->slack_count;
    double least = INFINITY;
    double most = 0;
    for (uint32_t i = 0; i < job->ranks; i++) {
        const struct rank_result *rank = &search->baseline->ranks[first_rank + i];
        double waiting = ps_to_seconds(job->predicted_ps - rank->compute_ps - rank->unmodelled_ps);
        slacks[i] = (struct rank_slack){.rank = first_rank + i,
                                        .computing = ps_to_seconds(rank->compute_ps),
                                        .waiting = waiting};
        least = fmin(least, waiting);
        most = fmax(most, waiting);
    }
    for (uint32_t i = 0; i < job->ranks; i++) {
        slacks[i].least_waiting = least;
        slacks[i].most_waiting = most;
    }
    search->slack_count += job->ranks;
}

// The slowest clock that leaves a rank so much of its waiting.
static double hertz_leaving(const struct search *search, const struct rank_slack *slack,
                            double waiting)
{
    const struct machine *machine = search->request.machine;
    double growth =
        slack->computing > 0 ? fmax(slack->waiting - waiting, 0) / slack->computing : INFINITY;
    return machine_slowest_hertz(machine,
                                 machine_stretch(machine, machine_hertz(machine)) * (1 + growth));
}

static bool keeps_time(const struct search *search, const struct replay_result *result,
                       double tolerance)
{
    for (size_t j = 0; j < search->request.job_count; j++) {
        double allowed = (1 + tolerance) * (double)search->baseline->jobs[j].predicted_ps;
        if (!search->request.jobs[j]->is_background &&
            (double)result->jobs[j].predicted_ps > allowed) {
            return false;
        }
    }
    return true;
}

// Afterwards the trial's clocks are the plan's again.
static enum outcome try_clocks(struct search *search, double tolerance)
{
    size_t size = search->rank_count * sizeof *search->trial_hertz;
    double *kept_hertz = search->plan->rank_hertz;
    if (search->status != WATTIF_OK || memcmp(search->trial_hertz, kept_hertz, size) == 0) {
        return OUTCOME_NO_GAIN;
    }
    struct replay_result result;
    struct joules joules = {NAN, NAN, NAN};
    wattif_status status = replay_run(&search->request, &result, search->err);
    if (status == WATTIF_OK && !joules_predict(&search->request, &result, &joules, NULL)) {
        status = error_no_memory(search->err);
    }
    search->status = team_agree(search->request.team, status, search->err);
    search->plan->replays++;
    enum outcome outcome = OUTCOME_TOO_SLOW;
    if (search->status == WATTIF_OK && keeps_time(search, &result, tolerance)) {
        outcome = cost_of(joules) < search->joules ? OUTCOME_KEPT : OUTCOME_NO_GAIN;
    }
    if (outcome == OUTCOME_KEPT) {
        search->joules = cost_of(joules);
        memcpy(kept_hertz, search->trial_hertz, size);
    }
    memcpy(search->trial_hertz, kept_hertz, size);
    replay_result_clear(&result);
    return outcome;
}

// At 1 all ranks compute as long as the busiest, and at 0 as long as the least busy already does.
static enum outcome try_level(struct search *search, double level)
{
    for (size_t i = 0; i < search->slack_count; i++) {
        const struct rank_slack *slack = &search->slacks[i];
        double left = level * slack->least_waiting + (1 - level) * slack->most_waiting;
        search->trial_hertz[slack->rank] = hertz_leaving(search, slack, left);
    }
    return try_clocks(search, CLOCK_PLAN_TOLERANCE);
}

// Where computing overlaps long transfers, even the busiest rank has slack.
static void try_overlap(struct search *search)
{
    for (size_t i = 0; i < search->slack_count; i++) {
        const struct rank_slack *slack = &search->slacks[i];
        if (slack->least_waiting > CLOCK_PLAN_TOLERANCE * (slack->computing + slack->waiting)) {
            search->trial_hertz[slack->rank] = hertz_leaving(search, slack, 0);
        }
    }
    try_clocks(search, OVERLAP_TOLERANCE);
}

static void bisect_level(struct search *search)
{
    double low = 0;
    double high = 1;
    for (int step = 0; step < LEVEL_STEPS; step++) {
        double level = (low + high) / 2;
        *(try_level(search, level) == OUTCOME_TOO_SLOW ? &high : &low) = level;
    }
}

static int compare_computing(const void *left, const void *right)
{
    const struct rank_slack *a = left;
    const struct rank_slack *b = right;
    if (a->computing != b->computing) {
        return a->computing < b->computing ? -1 : 1;
    }
    return (a->rank > b->rank) - (a->rank < b->rank);
}

// Keeps the ranks that could be slower yet. Those of like work, and so of like roles, are together.
static void keep_hopeful(struct search *search)
{
    size_t kept = 0;
    for (size_t i = 0; i < search->slack_count; i++) {
        struct rank_slack slack = search->slacks[i];
        search->slacks[kept] = slack;
        kept +=
            hertz_leaving(search, &slack, slack.least_waiting) < search->trial_hertz[slack.rank];
    }
    search->slack_count = kept;
    qsort(search->slacks, kept, sizeof *search->slacks, compare_computing);
}

static enum outcome try_group(struct search *search, struct group group)
{
    for (size_t i = group.first; i < group.first + group.count; i++) {
        const struct rank_slack *slack = &search->slacks[i];
        double left = group.reach * slack->least_waiting + (1 - group.reach) * slack->waiting;
        double *hertz = &search->trial_hertz[slack->rank];
        *hertz = fmin(*hertz, hertz_leaving(search, slack, left));
    }
    return try_clocks(search, CLOCK_PLAN_TOLERANCE);
}

static void refine_groups(struct search *search)
{
    keep_hopeful(search);
    size_t half = search->slack_count / 2;
    struct group queue[MOST_GROUPS] = {{half, search->slack_count - half, 1}, {0, half, 1}};
    size_t queued = 2;
    for (size_t next = 0, failures = 0; next < queued && failures < MOST_FAILURES_IN_A_ROW &&
                                        search->plan->replays < CLOCK_PLAN_MOST_REPLAYS;
         next++) {
        struct group group = queue[next];
        enum outcome outcome = try_group(search, group);
        failures = outcome == OUTCOME_KEPT ? 0 : failures + 1;
        half = group.count / 2;
        if (outcome == OUTCOME_TOO_SLOW && half > 0) {
            queue[queued++] = (struct group){group.first + half, group.count - half, 1};
            queue[queued++] = (struct group){group.first, half, 1};
        } else if (outcome == OUTCOME_TOO_SLOW) {
            queue[queued++] = (struct group){group.first, 1, group.reach / 2};
        }
    }
}

static void run_search(struct search *search)
{
    const struct replay_request *request = &search->request;
    for (size_t i = 0; i < search->rank_count; i++) {
        search->trial_hertz[i] = search->plan->rank_hertz[i] = machine_hertz(request->machine);
    }
    for (uint32_t j = 0, first = 0; j < request->job_count; first += request->jobs[j++]->ranks) {
        if (!request->jobs[j]->is_background) {
            add_slacks(search, &search->baseline->jobs[j], first);
        }
    }
    if (try_level(search, 1) == OUTCOME_TOO_SLOW) {
        bisect_level(search);
        refine_groups(search);
    } else {
        try_overlap(search);
    }
}

wattif_status clock_plan_make(const struct replay_request *request,
                              const struct replay_result *baseline, struct clock_plan *out,
                              wattif_error *err)
{
    struct search search = {*request, baseline, out, .err = err};
    search.rank_count = replay_ranks_before(request, request->job_count);
    *out = (struct clock_plan){calloc(search.rank_count + 1, sizeof *out->rank_hertz),
                               .baseline_ps = joules_span_ps(request, baseline)};
    search.trial_hertz = calloc(search.rank_count + 1, sizeof *search.trial_hertz);
    search.slacks = calloc(search.rank_count + 1, sizeof *search.slacks);
    search.request.rank_hertz = search.trial_hertz;
    bool ok = out->rank_hertz && search.trial_hertz && search.slacks &&
              joules_predict(request, baseline, &out->baseline, NULL);
    search.status = team_agree(
        request->team, ok ? clock_plan_check(request->machine, err) : error_no_memory(err), err);
    if (ok && search.status == WATTIF_OK) {
        search.joules = cost_of(out->baseline);
        run_search(&search);
    }
    free(search.trial_hertz);
    free(search.slacks);
    return search.status;
}
