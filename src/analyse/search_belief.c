// SPDX-License-Identifier: BSD-3-Clause
// Gaussian processes for time and power (Rasmussen and Williams, 2006, chapter 2). They
// interpolate between nearby trials, and know how far from them they cannot.
#include "analyse/search_belief.h"

#include <math.h>
#include <string.h>

#include "base/array.h"
#include "base/statistics.h"

// How a logarithm goes with the depth on an axis. All but the first two are standard deviations.
struct prior {
    double slope;
    double curve;
    double slope_doubt;
    double bend;   // the slope wanders, as at a knee
    double wander; // the value itself does
    double jag;    // each setting has an offset of its own
};

// A slope of 0 is a program that waits for memory, and one of 1 follows the clock. Power falls
// with a slope between 0 and 2. Slowness sets in late more often than early.
static const struct prior time_priors[TIME_SHAPES] = {
    {.slope = 0.4, .curve = 0.3, .slope_doubt = 0.35, .bend = 0.8, .wander = 0.03, .jag = 0.002},
    {.slope = 0.4, .curve = 0.3, .slope_doubt = 0.35, .bend = 0.8, .wander = 0.03, .jag = 0.02},
};
static const struct prior power_prior = {
    .slope = -0.7, .slope_doubt = 0.5, .bend = 1, .wander = 0.04, .jag = 0.004};
static const double CHOICE_DOUBT = 0.1;
static const double LEAST_VARIANCE = 1e-12;
static const double UNKNOWN_VARIANCE = 1e12; // of a trial that gave no figures

static double square(double x)
{
    return x * x;
}

bool settings_are_equal(struct search_setting a, struct search_setting b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

bool search_is_baseline(struct search_setting setting)
{
    return settings_are_equal(setting, (struct search_setting){0});
}

double axis_depth(struct search_axis axis, uint32_t steps)
{
    return log(axis.values[axis.count - 1] / axis.values[axis.count - 1 - steps]);
}

// The knobs share the program's time and its power between them.
static double expect(const struct search *search, const struct prior *prior,
                     struct search_setting setting)
{
    double sum = 0;
    size_t ordered = 0;
    for (size_t i = 0; i < search->axis_count; i++) {
        if (search->axes[i].values) {
            double depth = axis_depth(search->axes[i], setting.steps[i]);
            sum += (prior->slope + prior->curve * depth) * depth;
            ordered++;
        }
    }
    return sum / (double)MAX(ordered, 1);
}

// Neither setting is the baseline, where the logarithm is 0 by definition.
static double covariance(const struct search *search, const struct prior *prior,
                         struct search_setting a, struct search_setting b)
{
    double sum = square(prior->jag) * (settings_are_equal(a, b) ? 2 : 1);
    for (size_t i = 0; i < search->axis_count; i++) {
        if (!search->axes[i].values) {
            sum += a.steps[i] > 0 && a.steps[i] == b.steps[i] ? square(CHOICE_DOUBT) : 0;
            continue;
        }
        double near = axis_depth(search->axes[i], MIN(a.steps[i], b.steps[i]));
        double far = axis_depth(search->axes[i], MAX(a.steps[i], b.steps[i]));
        sum += square(prior->slope_doubt) * near * far +
               square(prior->bend * near) * (3 * far - near) / 6 + square(prior->wander) * near;
    }
    return sum;
}

// Solves with the factor's first `count` rows, in place.
static void whiten(const struct regression *regression, double *vector, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            vector[i] -= regression->factor[i][j] * vector[j];
        }
        vector[i] /= regression->factor[i][i];
    }
}

// Gives the logarithm of the trials' likelihood, but for a constant.
static double condition(struct regression *regression, const struct prior *prior,
                        const struct belief *belief)
{
    const struct evidence *evidence = belief->evidence;
    bool is_power = prior == &power_prior;
    double noise = square(is_power ? evidence->power_spread : evidence->time_spread);
    double shared_noise = noise / (double)evidence->baseline_runs;
    double likelihood = 0;
    regression->prior = prior;
    for (size_t i = 0; i < evidence->count; i++) {
        const struct trial *trial = &evidence->trials[i];
        double *row = regression->factor[i];
        for (size_t j = 0; j <= i; j++) {
            row[j] = shared_noise +
                     covariance(belief->search, prior, trial->setting, evidence->trials[j].setting);
        }
        whiten(regression, row, i);
        double own_noise = trial->runs > 0 ? noise / (double)trial->runs : UNKNOWN_VARIANCE;
        row[i] = sqrt(fmax(row[i] + own_noise - dot_product(row, row, i), LEAST_VARIANCE));
        regression->residuals[i] =
            (is_power ? trial->power : trial->time) - expect(belief->search, prior, trial->setting);
        likelihood -= log(row[i]);
    }
    whiten(regression, regression->residuals, evidence->count);
    return likelihood -
           dot_product(regression->residuals, regression->residuals, evidence->count) / 2;
}

void belief_form(struct belief *belief, const struct search *search,
                 const struct evidence *evidence)
{
    belief->search = search;
    belief->evidence = evidence;
    condition(&belief->power, &power_prior, belief);
    double smooth = condition(&belief->times[0], &time_priors[0], belief);
    double jagged = condition(&belief->times[1], &time_priors[1], belief);
    belief->chances[0] = 1 / (1 + exp(jagged - smooth));
    belief->chances[1] = 1 - belief->chances[0];
}

static struct normal predict(const struct belief *belief, const struct regression *regression,
                             struct search_setting setting)
{
    const struct search *search = belief->search;
    size_t count = belief->evidence->count;
    double links[SEARCH_MOST_TRIALS];
    for (size_t i = 0; i < count; i++) {
        links[i] =
            covariance(search, regression->prior, setting, belief->evidence->trials[i].setting);
    }
    whiten(regression, links, count);
    double variance =
        covariance(search, regression->prior, setting, setting) - dot_product(links, links, count);
    return (struct normal){
        expect(search, regression->prior, setting) +
            dot_product(links, regression->residuals, count),
        sqrt(fmax(variance, LEAST_VARIANCE)),
    };
}

struct forecast belief_forecast(const struct belief *belief, struct search_setting setting)
{
    struct forecast forecast = {.power = predict(belief, &belief->power, setting)};
    for (size_t i = 0; i < TIME_SHAPES; i++) {
        forecast.times[i] = predict(belief, &belief->times[i], setting);
    }
    return forecast;
}
