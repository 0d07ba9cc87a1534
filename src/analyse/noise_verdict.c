// SPDX-License-Identifier: BSD-3-Clause
// Whether noise shifts a measurement: Welch's interval, held against a tolerance.
#include "analyse/noise_verdict.h"

#include <math.h>

#include "base/array.h"

#define CONFIDENCE 0.95

const char *const noise_verdict_names[NOISE_VERDICTS] = {
    "resilient", "undecided", "sensitive", "too few runs", "constant", "wrapped",
};

void noise_totals_add(struct noise_totals *totals, double total)
{
    moments_add(&totals->plain, total);
    if (total > 0) {
        moments_add(&totals->logarithms, log(total));
    }
}

// A sample's standard deviation is too small, on average, by the factor c4.
static double scatter_of(struct moments totals)
{
    if (totals.count < NOISE_LEAST_RUNS || totals.mean <= 0) {
        return NAN;
    }
    double n = (double)totals.count;
    double c4 = sqrt(2 / (n - 1)) * exp(lgamma(n / 2) - lgamma((n - 1) / 2));
    return sqrt(moments_variance(totals)) / c4 / totals.mean;
}

// Is the difference of the means within the bound, to either side?
struct question {
    struct moments quiet;
    struct moments noisy;
    double bound;
    double confidence_outside;
};

static enum noise_verdict answer(struct question question)
{
    struct interval inner = welch_interval(question.quiet, question.noisy, CONFIDENCE);
    if (inner.low >= -question.bound && inner.high <= question.bound) {
        return NOISE_RESILIENT;
    }
    struct interval outer =
        welch_interval(question.quiet, question.noisy, question.confidence_outside);
    return outer.low > question.bound || outer.high < -question.bound ? NOISE_SENSITIVE
                                                                      : NOISE_UNDECIDED;
}

static struct moments extended(struct moments moments, size_t further)
{
    size_t count = moments.count + further;
    return (struct moments){count, moments.mean, moments_variance(moments) * (double)(count - 1)};
}

static bool would_decide(struct question question, size_t further)
{
    question.quiet = extended(question.quiet, further);
    question.noisy = extended(question.noisy, further);
    return answer(question) != NOISE_UNDECIDED;
}

static size_t further_runs(struct question question)
{
    size_t too_few = 0;
    size_t enough = 1;
    while (enough < NOISE_MOST_FURTHER_RUNS && !would_decide(question, enough)) {
        too_few = enough;
        enough = MIN(2 * enough, NOISE_MOST_FURTHER_RUNS);
    }
    while (enough - too_few > 1) {
        size_t middle = (too_few + enough) / 2;
        *(would_decide(question, middle) ? &enough : &too_few) = middle;
    }
    return enough;
}

static double as_ratio(double difference, double base)
{
    return base > 0 ? 1 + difference / base : NAN;
}

struct noise_judgement noise_judge(struct noise_totals quiet, struct noise_totals noisy,
                                   double tolerance, size_t comparisons)
{
    struct noise_judgement judgement = {.shift = {NAN, NAN, NAN},
                                        .quiet_scatter = scatter_of(quiet.plain),
                                        .noisy_scatter = scatter_of(noisy.plain),
                                        .quiet_runs = quiet.plain.count,
                                        .noisy_runs = noisy.plain.count};
    size_t fewest = MIN(quiet.plain.count, noisy.plain.count);
    if (fewest < NOISE_LEAST_RUNS) {
        judgement.verdict = NOISE_TOO_FEW_RUNS;
        judgement.further_runs = NOISE_LEAST_RUNS - fewest;
        return judgement;
    }
    double base = quiet.plain.mean;
    judgement.is_exact =
        quiet.plain.squares == 0 && noisy.plain.squares == 0 && base == noisy.plain.mean;
    if (judgement.is_exact && base == 0) {
        judgement.verdict = NOISE_CONSTANT;
        return judgement;
    }
    double confidence = 1 - (1 - CONFIDENCE) / (double)MAX(comparisons, 1);
    // A total of 0 has no logarithm, so then the totals themselves are compared.
    bool has_zero =
        quiet.logarithms.count < quiet.plain.count || noisy.logarithms.count < noisy.plain.count;
    struct question question =
        has_zero
            ? (struct question){quiet.plain, noisy.plain, tolerance * base, confidence}
            : (struct question){quiet.logarithms, noisy.logarithms, log1p(tolerance), confidence};
    struct interval change = welch_interval(question.quiet, question.noisy, CONFIDENCE);
    judgement.shift =
        has_zero ? (struct interval){as_ratio(change.middle, base),
                                     as_ratio(fmax(change.low, -base), base),
                                     as_ratio(change.high, base)}
                 : (struct interval){exp(change.middle), exp(change.low), exp(change.high)};
    judgement.verdict = answer(question);
    judgement.further_runs = judgement.verdict == NOISE_UNDECIDED ? further_runs(question) : 0;
    return judgement;
}

static double reach(struct interval shift)
{
    return shift.low > 0 ? fmax(shift.high, 1 / shift.low) : INFINITY;
}

bool noise_is_worse(const struct noise_judgement *a, const struct noise_judgement *b)
{
    // One sensitive cell settles it, but every cell that counts must be resilient.
    static const int badness[NOISE_VERDICTS] = {
        [NOISE_CONSTANT] = 0,     [NOISE_RESILIENT] = 1, [NOISE_UNDECIDED] = 2,
        [NOISE_TOO_FEW_RUNS] = 3, [NOISE_SENSITIVE] = 4, [NOISE_WRAPPED] = 5,
    };
    if (a->verdict != b->verdict) {
        return badness[a->verdict] > badness[b->verdict];
    }
    if (a->further_runs != b->further_runs) {
        return a->further_runs > b->further_runs;
    }
    return reach(a->shift) > reach(b->shift);
}
