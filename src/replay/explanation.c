// SPDX-License-Identifier: BSD-3-Clause
// Ranks the causes in an account, tries the remedies, and searches for the latency that is borne.
#include "replay/explanation.h"

#include "replay/remedies.h"

enum { MOST_LATENCY_REPLAYS = 14 };

// A job that loses less than this share of its time is bound by its computation.
static const double SMALL_LOSS = 0.1;
// The search for a latency ends when it is known to within this share.
static const double LATENCY_PRECISION = 0.02;

struct inquiry {
    const struct replay_request *request;
    struct placement seats;
    struct explanation *out;
};

static void rank_causes(struct explanation *out, uint32_t ranks)
{
    const struct account *account = &out->account;
    double total_ps = 0;
    for (uint32_t i = 0; i < ranks; i++) {
        total_ps += (double)account->work_ps[i];
        if (account->work_ps[i] > account->work_ps[out->busiest_rank]) {
            out->busiest_rank = i;
        }
    }
    out->mean_work_ps = total_ps / ranks;
    ps_t on_path = account->critical.parts[PATH_COMPUTATION];
    ps_t of_one_rank = MIN(on_path, account->work_ps[out->busiest_rank]);
    ps_t useful = MIN(of_one_rank, ps_round(out->mean_work_ps));
    ps_t times[CAUSES] = {
        [CAUSE_IMBALANCE] = of_one_rank - useful, [CAUSE_SERIALISATION] = on_path - of_one_rank};
    memcpy(times, account->critical.parts, sizeof account->critical.parts);
    times[PATH_COMPUTATION] = useful;

    // Any real loss comes before the computation, which is what the job is for.
    bool loses_little = (double)useful > (1 - SMALL_LOSS) * (double)account->critical.end_ps;
    for (unsigned place = 0; place < CAUSES; place++) {
        unsigned largest = place == 0 && !loses_little ? PATH_COMPUTATION + 1 : PATH_COMPUTATION;
        for (unsigned kind = largest; kind < CAUSES; kind++) {
            largest = times[kind] > times[largest] ? kind : largest;
        }
        out->causes[place] = (struct cause){largest, times[largest]};
        times[largest] = -1;
    }
}

static void begin_trial(const struct inquiry *inquiry, struct trial *trial)
{
    const struct replay_request *request = inquiry->request;
    *trial = (struct trial){.request = *request,
                            .machine = *request->machine,
                            .rule = {.fixed = inquiry->seats},
                            .account = &inquiry->out->account,
                            .job = inquiry->out->account.job};
    trial->request.machine = &trial->machine;
    trial->request.placement = &trial->rule;
    trial->request.account = NULL;
    trial->request.end_ps = 0;
    trial->request.counts_nodes = trial->request.counts_ranks = false;
    trial->first_rank = replay_ranks_before(request, trial->job);
    trial->all_ranks = replay_ranks_before(request, request->job_count);
}

static wattif_status run_trial(const struct inquiry *inquiry, const struct trial *trial,
                               ps_t *predicted_ps, wattif_error *err)
{
    struct replay_result result;
    wattif_status status = replay_run(&trial->request, &result, err);
    *predicted_ps = status == WATTIF_OK ? result.jobs[trial->job].predicted_ps : 0;
    replay_result_clear(&result);
    inquiry->out->replays++;
    return status;
}

static void insert_remedy(struct explanation *out, struct remedy remedy)
{
    assert(out->remedy_count < EXPLANATION_MOST_REMEDIES);
    size_t at = out->remedy_count++;
    for (; at > 0 && out->remedies[at - 1].predicted_ps > remedy.predicted_ps; at--) {
        out->remedies[at] = out->remedies[at - 1];
    }
    out->remedies[at] = remedy;
}

static wattif_status try_remedy(const struct inquiry *inquiry, const struct remedy_kind *kind,
                                wattif_error *err)
{
    struct trial trial;
    begin_trial(inquiry, &trial);
    trial.change = kind->change;
    wattif_status status = kind->apply(&trial, err);
    if (status == WATTIF_OK && !trial.is_moot) {
        struct remedy remedy = {kind->key, trial.change, kind->is_bound, 0};
        if ((status = run_trial(inquiry, &trial, &remedy.predicted_ps, err)) == WATTIF_OK) {
            insert_remedy(inquiry->out, remedy);
        }
    }
    free(trial.rank_speed);
    return status;
}

static void find_efficiencies(struct explanation *out, double ideal_ps)
{
    double most_ps = (double)out->account.work_ps[out->busiest_rank];
    out->load_balance = most_ps > 0 ? out->mean_work_ps / most_ps : NAN;
    out->serialisation = most_ps > 0 ? most_ps / ideal_ps : NAN;
    out->transfer = most_ps > 0 ? ideal_ps / (double)out->account.critical.end_ps : NAN;
}

// A latency added to every link, and by how much the job then passes the tolerance.
struct probe {
    double added_s;
    double excess_s;
};

// The time is nearly a convex, piecewise linear function of the latency, so a chord is often
// exact. It takes turns with bisection, which is sure to get on.
static double next_latency(struct probe low, struct probe high, int step)
{
    if (isinf(high.added_s)) {
        return MIN(low.added_s * 8, EXPLANATION_MOST_LATENCY_S);
    }
    if (step % 3 == 0) {
        return low.added_s > 0 ? sqrt(low.added_s * high.added_s) : high.added_s / 8;
    }
    double chord =
        low.added_s + (high.added_s - low.added_s) * low.excess_s / (low.excess_s - high.excess_s);
    return MAX(chord * (1 - LATENCY_PRECISION / 4), low.added_s * (1 + LATENCY_PRECISION * 0.75));
}

static wattif_status find_tolerated_latency(const struct inquiry *inquiry, wattif_error *err)
{
    const struct critical_path *path = &inquiry->out->account.critical;
    double allowed_s = EXPLANATION_TOLERANCE * ps_to_seconds(path->end_ps);
    double latency_s = inquiry->request->machine->link.local.latency_s;
    double hops = latency_s > 0 ? ps_to_seconds(path->parts[PATH_LATENCY]) / latency_s : 0;
    double added_s = MIN(MAX(allowed_s / MAX(hops, 1), 1 / PS_PER_S), EXPLANATION_MOST_LATENCY_S);
    struct probe low = {0, -allowed_s};
    struct probe high = {INFINITY, INFINITY};
    for (int step = 1; step <= MOST_LATENCY_REPLAYS && low.added_s < EXPLANATION_MOST_LATENCY_S &&
                       high.added_s > low.added_s * (1 + LATENCY_PRECISION);
         step++) {
        struct trial trial;
        begin_trial(inquiry, &trial);
        trial.machine.link.local.latency_s += added_s;
        trial.machine.link.global.latency_s += added_s;
        trial.machine.link.node.latency_s += added_s;
        ps_t predicted_ps = 0;
        wattif_status status = run_trial(inquiry, &trial, &predicted_ps, err);
        if (status != WATTIF_OK) {
            return status;
        }
        double excess_s = ps_to_seconds(predicted_ps - path->end_ps) - allowed_s;
        *(excess_s > 0 ? &high : &low) = (struct probe){added_s, excess_s};
        added_s = next_latency(low, high, step);
    }
    inquiry->out->tolerated_latency_s =
        low.added_s < EXPLANATION_MOST_LATENCY_S ? low.added_s : INFINITY;
    return WATTIF_OK;
}

// Only a lack of memory ends the explanation.
static wattif_status excuse(wattif_status status, const char *change, struct notes *notes,
                            const wattif_error *err)
{
    if (status == WATTIF_OK || status == WATTIF_ENOMEM) {
        return status;
    }
    notes_add(notes, "could not try %s: %s", change, err->text);
    return WATTIF_OK;
}

wattif_status explanation_make(const struct replay_request *request, struct explanation *out,
                               struct notes *notes, wattif_error *err)
{
    rank_causes(out, request->jobs[out->account.job]->ranks);
    out->tolerated_latency_s = NAN;
    struct inquiry inquiry = {.request = request, .out = out};
    wattif_status status = placement_find(request, &inquiry.seats, err);
    for (size_t i = 0; status == WATTIF_OK && i < remedy_kind_count; i++) {
        const struct remedy_kind *kind = &remedy_kinds[i];
        status = excuse(try_remedy(&inquiry, kind, err), kind->change, notes, err);
        if (i == 0) {
            find_efficiencies(out, out->remedy_count ? (double)out->remedies->predicted_ps : NAN);
        }
    }
    if (status == WATTIF_OK) {
        status = excuse(find_tolerated_latency(&inquiry, err), "more latency", notes, err);
    }
    free(inquiry.seats.seats);
    return status;
}
