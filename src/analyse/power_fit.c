// SPDX-License-Identifier: BSD-3-Clause
// Least squares of relative errors: linear in the watts, and by a scan in the exponent and share.
#include "analyse/power_fit.h"

#include <math.h>
#include <stdbool.h>

#include "base/settings.h"
#include "base/statistics.h"

// In the order in which they get to explain the samples.
enum term { TERM_NODE, TERM_CORE, TERM_WAITING, TERM_EXPONENT, TERMS };
enum { EXPONENT_STEPS = 100, SHARE_STEPS = 1000 };

static const double LEAST_EXPONENT = 0.5;
static const double MOST_EXPONENT = 4.5;
// A term is determined if this much of it is unlike the terms before it. Less would turn the
// scatter of repeated runs into watts.
static const double LEAST_NOVELTY = 0.05;
static const double LEAST_CLOCK_RATIO = 1.04;

struct problem {
    const struct power_sample *samples;
    size_t count;
    double nominal_hertz;
    bool uses[TERMS];
};

struct solution {
    double watts[TERMS];
    double novelty[TERMS];
    double squares;
};

static double relative_clock(const struct power_sample *sample, double nominal_hertz)
{
    return quantity_or(sample->hertz / nominal_hertz, 1);
}

// The waiting term is what a waiting core draws beyond a computing one. The last is the
// derivative by the exponent, which only tells whether that is determined.
static double term_of(const struct problem *problem, size_t index, enum term term, double exponent)
{
    const struct power_sample *sample = &problem->samples[index];
    double x = relative_clock(sample, problem->nominal_hertz);
    double factor = pow(x, exponent);
    double busy = (sample->computing_seconds + sample->waiting_seconds) * factor;
    const double terms[TERMS] = {sample->host_seconds, busy, sample->waiting_seconds * factor,
                                 busy * log(sample->hertz / problem->samples[0].hertz)};
    return problem->uses[term] ? quantity_or(terms[term], 0) / sample->joules : 0;
}

// Takes from `column` its part along `axis`, and gives the multiple of `axis` that this was.
static double project_out(double *column, const double *axis, size_t count)
{
    double length = dot_product(axis, axis, count);
    double multiple = length > 0 ? dot_product(column, axis, count) / length : 0;
    for (size_t i = 0; i < count; i++) {
        column[i] -= multiple * axis[i];
    }
    return multiple;
}

// By modified Gram-Schmidt. Each row is divided by its joules, so the target is all ones.
static struct solution solve(const struct problem *problem, double exponent)
{
    size_t count = problem->count;
    double columns[TERMS][POWER_MOST_SAMPLES];
    double rest[POWER_MOST_SAMPLES];
    double multiples[TERMS][TERMS] = {{0}};
    struct solution solution = {0};
    for (size_t i = 0; i < count; i++) {
        rest[i] = 1;
        for (enum term t = 0; t < TERMS; t++) {
            columns[t][i] = term_of(problem, i, t, exponent);
        }
    }
    for (enum term t = 0; t < TERMS; t++) {
        // A trace of waiting says nothing, however novel it is.
        double whole =
            fmax(dot_product(columns[t], columns[t], count),
                 t == TERM_WAITING ? pow(multiples[TERM_NODE][TERM_CORE], 2) *
                                         dot_product(columns[TERM_NODE], columns[TERM_NODE], count)
                                   : 0);
        for (enum term before = 0; before < t; before++) {
            multiples[before][t] = project_out(columns[t], columns[before], count);
        }
        solution.novelty[t] =
            whole > 0 ? sqrt(dot_product(columns[t], columns[t], count) / whole) : 0;
        solution.watts[t] = t == TERM_EXPONENT ? 0 : project_out(rest, columns[t], count);
    }
    for (enum term t = TERM_WAITING; t > 0; t--) {
        for (enum term before = 0; before < t; before++) {
            solution.watts[before] -= multiples[before][t] * solution.watts[t];
        }
    }
    solution.squares = dot_product(rest, rest, count);
    return solution;
}

static bool is_physical(const struct solution *solution)
{
    const double *watts = solution->watts;
    return watts[TERM_NODE] >= 0 && watts[TERM_CORE] >= 0 &&
           watts[TERM_CORE] + watts[TERM_WAITING] >= 0;
}

// False if every solution has negative watts.
static bool fit_watts(const struct problem *problem, struct power_fit *fit)
{
    const bool *uses = problem->uses;
    double least = INFINITY;
    for (int step = 0; step <= (uses[TERM_EXPONENT] ? EXPONENT_STEPS : 0); step++) {
        double exponent = uses[TERM_EXPONENT] ? LEAST_EXPONENT + (MOST_EXPONENT - LEAST_EXPONENT) *
                                                                     step / EXPONENT_STEPS
                                              : NAN;
        struct solution solution = solve(problem, quantity_or(exponent, POWER_USUAL_EXPONENT));
        const double *watts = solution.watts;
        if (is_physical(&solution) && solution.squares < least) {
            least = solution.squares;
            fit->node_watts = watts[TERM_NODE];
            fit->core_watts = uses[TERM_CORE] ? watts[TERM_CORE] : NAN;
            fit->waiting_watts = uses[TERM_WAITING] ? watts[TERM_CORE] + watts[TERM_WAITING] : NAN;
            fit->exponent = exponent;
        }
    }
    return isfinite(least);
}

// Gives how many figures were fitted.
static size_t fit_power(struct problem problem, struct power_fit *fit)
{
    bool *uses = problem.uses;
    for (enum term t = 0; t < TERMS; t++) {
        uses[t] = t <= TERM_CORE || uses[TERM_CORE];
        uses[t] = solve(&problem, POWER_USUAL_EXPONENT).novelty[t] >= LEAST_NOVELTY;
    }
    if (!fit_watts(&problem, fit)) {
        uses[TERM_WAITING] = false;
        if (!fit_watts(&problem, fit)) {
            uses[TERM_CORE] = uses[TERM_EXPONENT] = false;
            fit_watts(&problem, fit);
        }
    }
    return (size_t)uses[TERM_NODE] + uses[TERM_CORE] + uses[TERM_WAITING] + uses[TERM_EXPONENT];
}

// The scatter that a share leaves in the logarithms of each work's computing times.
static double scatter_under(const struct problem *problem, double share)
{
    double means[POWER_MOST_SAMPLES] = {0};
    double counts[POWER_MOST_SAMPLES] = {0};
    double squares = 0;
    for (size_t i = 0; i < problem->count; i++) {
        const struct power_sample *sample = &problem->samples[i];
        double stretch = 1 - share + share / relative_clock(sample, problem->nominal_hertz);
        double value = log(sample->computing_seconds / stretch);
        if (isfinite(value)) {
            double distance = value - means[sample->work];
            means[sample->work] += distance / ++counts[sample->work];
            squares += distance * (value - means[sample->work]);
        }
    }
    return squares;
}

static bool has_work_at_two_clocks(const struct problem *problem)
{
    for (size_t i = 0; i < problem->count; i++) {
        for (size_t j = 0; j < problem->count; j++) {
            const struct power_sample *a = &problem->samples[i];
            const struct power_sample *b = &problem->samples[j];
            if (a->work == b->work && a->hertz > LEAST_CLOCK_RATIO * b->hertz &&
                a->computing_seconds > 0 && b->computing_seconds > 0) {
                return true;
            }
        }
    }
    return false;
}

static double fit_share(const struct problem *problem)
{
    double best = NAN;
    double least = INFINITY;
    for (int step = 0; step <= SHARE_STEPS; step++) {
        double scatter = scatter_under(problem, (double)step / SHARE_STEPS);
        if (scatter < least) {
            least = scatter;
            best = (double)step / SHARE_STEPS;
        }
    }
    return best;
}

double power_fit_joules(const struct power_fit *fit, const struct power_sample *sample)
{
    double core_watts = quantity_or(fit->core_watts, 0);
    return fit->node_watts * sample->host_seconds +
           (core_watts * sample->computing_seconds +
            quantity_or(fit->waiting_watts, core_watts) * sample->waiting_seconds) *
               pow(relative_clock(sample, fit->nominal_hertz),
                   quantity_or(fit->exponent, POWER_USUAL_EXPONENT));
}

struct power_fit power_fit(const struct power_sample *samples, size_t count, double nominal_hertz)
{
    struct power_fit fit = {
        .least_hertz = NAN, .most_hertz = NAN, .rms_error = NAN, .worst_error = NAN};
    for (size_t i = 0; i < count; i++) {
        fit.least_hertz = fmin(fit.least_hertz, samples[i].hertz);
        fit.most_hertz = fmax(fit.most_hertz, samples[i].hertz);
    }
    fit.nominal_hertz = quantity_or(nominal_hertz, fit.most_hertz);
    struct problem problem = {samples, count, fit.nominal_hertz, {false}};
    fit.clocked_share = has_work_at_two_clocks(&problem) ? fit_share(&problem) : NAN;
    if (fit_power(problem, &fit) < count) {
        double squares = 0;
        for (size_t i = 0; i < count; i++) {
            double error = fabs(power_fit_joules(&fit, &samples[i]) / samples[i].joules - 1);
            squares += error * error;
            fit.worst_error = fmax(fit.worst_error, error);
        }
        fit.rms_error = sqrt(squares / (double)count);
    }
    return fit;
}
