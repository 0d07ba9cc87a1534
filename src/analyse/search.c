// SPDX-License-Identifier: BSD-3-Clause
// The order of a search: baselines, probes with a baseline after each, and the confirmation of the
// winner. The model proposes; only measured runs confirm.
#include "analyse/search.h"

#include <math.h>

#include "analyse/search_choice.h"
#include "base/array.h"

enum {
    FIRST_BASELINES = 2,
    LEAST_WINNER_RUNS = 2, // after its probe
    MOST_WINNER_RUNS = 5,
    MOST_CONFIRMATIONS = 8, // of all candidates together
};

// The chances, on one side, that a confirmed winner is over the budget or saves nothing.
static const double BUDGET_DOUBT = 0.15;
static const double SAVING_DOUBT = 0.01; // small, since the test is repeated

struct logarithms {
    struct moments time;
    struct moments power;
    struct moments energy;
    struct moments cost;
};

// The runs of one setting. A winner's probe was picked for looking good, so it proves nothing.
struct sample {
    struct search_setting setting;
    bool has_failed;
    struct logarithms all;
    struct logarithms fresh;
};

struct logbook {
    struct sample samples[SEARCH_MOST_TRIALS]; // the first is the baseline's
    size_t count;
    size_t confirmations;
    double freedom;
    struct logarithms pooled; // only the squares, about each setting's own mean
    struct evidence evidence;
};

size_t search_default_trials(size_t axis_count)
{
    return 1 + 4 * axis_count;
}

size_t search_most_runs(const struct search *search)
{
    return FIRST_BASELINES + 2 * (search->trials - 1 + MOST_CONFIRMATIONS);
}

static void add_run(struct logarithms *to, const struct search *search, double time, double energy)
{
    moments_add(&to->time, time);
    moments_add(&to->power, energy - time);
    moments_add(&to->energy, energy);
    moments_add(&to->cost, search_cost(search, time, energy - time));
}

static void enter(struct logbook *logbook, const struct search *search, struct search_run run)
{
    size_t at = 0;
    while (at < logbook->count && !settings_are_equal(logbook->samples[at].setting, run.setting)) {
        at++;
    }
    if (at == SEARCH_MOST_TRIALS) {
        return;
    }
    logbook->confirmations += at > 0 && at < logbook->count;
    logbook->count = MAX(logbook->count, at + 1);
    struct sample *sample = &logbook->samples[at];
    sample->setting = run.setting;
    double time = log(run.seconds);
    double energy = log(run.joules);
    if (!isfinite(time) || !isfinite(energy)) {
        sample->has_failed = true;
        return;
    }
    if (sample->all.time.count > 0) {
        add_run(&sample->fresh, search, time, energy);
    }
    add_run(&sample->all, search, time, energy);
}

static double spread_of(const struct logbook *logbook, struct moments pooled)
{
    return logbook->freedom > 0 ? sqrt(pooled.squares / logbook->freedom) : 0;
}

// Far slower than the lower settings could explain. Such a time says nothing of those nearby.
static bool is_past_cliff(const struct search *search, const struct trial *trial)
{
    double depth = 0;
    for (size_t i = 0; i < search->axis_count; i++) {
        depth += search->axes[i].values ? axis_depth(search->axes[i], trial->setting.steps[i]) : 0;
    }
    return trial->time > fmax(3 * depth + 0.3, log1p(search->max_slowdown));
}

static struct trial as_trial(const struct search *search, const struct sample *sample,
                             const struct logarithms *baseline)
{
    struct trial trial = {sample->setting, sample->all.time.count, sample->has_failed,
                          sample->all.time.mean - baseline->time.mean,
                          sample->all.power.mean - baseline->power.mean};
    return is_past_cliff(search, &trial) ? (struct trial){sample->setting, .has_failed = true}
                                         : trial;
}

static void fill(struct logbook *logbook, const struct search *search,
                 const struct search_run *runs, size_t count)
{
    *logbook = (struct logbook){.count = 1};
    for (size_t i = 0; i < count; i++) {
        enter(logbook, search, runs[i]);
    }
    struct evidence *evidence = &logbook->evidence;
    for (size_t i = 0; i < logbook->count; i++) {
        const struct sample *sample = &logbook->samples[i];
        logbook->freedom += (double)MAX(sample->all.time.count, 1) - 1;
        logbook->pooled.time.squares += sample->all.time.squares;
        logbook->pooled.power.squares += sample->all.power.squares;
        logbook->pooled.energy.squares += sample->all.energy.squares;
        logbook->pooled.cost.squares += sample->all.cost.squares;
        if (i > 0) {
            evidence->trials[evidence->count++] =
                as_trial(search, sample, &logbook->samples[0].all);
        }
    }
    evidence->baseline_runs = logbook->samples[0].all.time.count;
    evidence->time_spread = spread_of(logbook, logbook->pooled.time);
    evidence->power_spread = spread_of(logbook, logbook->pooled.power);
}

// Of the mean of `b` less that of `a`; each bound is passed with the chance `doubt`.
static struct interval difference(const struct logbook *logbook, struct moments a, struct moments b,
                                  struct moments pooled, double doubt)
{
    double error = spread_of(logbook, pooled) * sqrt(1 / (double)a.count + 1 / (double)b.count);
    double margin = student_bound(2 * doubt, logbook->freedom) * error;
    double middle = b.mean - a.mean;
    return (struct interval){middle, middle - margin, middle + margin};
}

static bool is_confirmed(const struct search *search, const struct logbook *logbook,
                         const struct sample *sample)
{
    const struct logarithms *baseline = &logbook->samples[0].all;
    const struct logarithms *fresh = &sample->fresh;
    const struct logarithms *pooled = &logbook->pooled;
    return fresh->time.count >= LEAST_WINNER_RUNS &&
           difference(logbook, baseline->time, fresh->time, pooled->time, BUDGET_DOUBT).high <=
               log1p(search->max_slowdown) &&
           difference(logbook, baseline->cost, fresh->cost, pooled->cost, SAVING_DOUBT).high < 0;
}

// The best setting that is confirmed or may still be; or NULL.
static const struct sample *find_candidate(const struct search *search,
                                           const struct logbook *logbook, bool may_run)
{
    uint64_t struck = 0;
    for (size_t i = 1; i < logbook->count; i++) {
        const struct sample *sample = &logbook->samples[i];
        bool has_chances = may_run && sample->fresh.time.count < MOST_WINNER_RUNS;
        struck |= (uint64_t)(!has_chances && !is_confirmed(search, logbook, sample)) << (i - 1);
    }
    const struct trial *winner = choose_winner(search, &logbook->evidence, struck);
    return winner ? &logbook->samples[winner - logbook->evidence.trials + 1] : NULL;
}

enum search_step search_next(const struct search *search, const struct search_run *runs,
                             size_t count, struct search_setting *next)
{
    struct logbook logbook;
    fill(&logbook, search, runs, count);
    *next = (struct search_setting){{0}};
    if (logbook.samples[0].has_failed) {
        return SEARCH_DONE;
    }
    if (logbook.evidence.baseline_runs < FIRST_BASELINES ||
        !search_is_baseline(runs[count - 1].setting)) {
        return SEARCH_BASELINE;
    }
    if (logbook.confirmations == 0 && logbook.count < MIN(search->trials, SEARCH_MOST_TRIALS) &&
        choose_probe(search, &logbook.evidence, next)) {
        return SEARCH_PROBE;
    }
    const struct sample *candidate =
        find_candidate(search, &logbook, logbook.confirmations < MOST_CONFIRMATIONS);
    if (!candidate || is_confirmed(search, &logbook, candidate)) {
        return SEARCH_DONE;
    }
    *next = candidate->setting;
    return SEARCH_CONFIRM;
}

static struct search_outcome outcome_of(struct search_setting setting,
                                        const struct logarithms *runs)
{
    size_t count = runs->time.count;
    return (struct search_outcome){setting, count, count > 0 ? exp(runs->time.mean) : NAN,
                                   count > 0 ? exp(runs->energy.mean) : NAN};
}

struct search_result search_conclude(const struct search *search, const struct search_run *runs,
                                     size_t count)
{
    struct logbook logbook;
    fill(&logbook, search, runs, count);
    const struct logarithms *baseline = &logbook.samples[0].all;
    const struct sample *best =
        baseline->time.count >= FIRST_BASELINES ? find_candidate(search, &logbook, false) : NULL;
    struct search_result result = {
        .trials = count > 0 ? logbook.count : 0,
        .baseline = outcome_of((struct search_setting){{0}}, baseline),
        .changes_nothing = !best,
        .spread = logbook.freedom > 0 ? logbook.evidence.time_spread : NAN,
    };
    result.best = best ? outcome_of(best->setting, &best->fresh) : result.baseline;
    if (best) {
        struct interval time =
            difference(&logbook, baseline->time, best->fresh.time, logbook.pooled.time, 0.05);
        struct interval energy =
            difference(&logbook, baseline->energy, best->fresh.energy, logbook.pooled.energy, 0.05);
        result.slowdown = (struct interval){expm1(time.middle), expm1(time.low), expm1(time.high)};
        result.saving =
            (struct interval){-expm1(energy.middle), -expm1(energy.high), -expm1(energy.low)};
    }
    return result;
}
