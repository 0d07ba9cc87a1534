// SPDX-License-Identifier: BSD-3-Clause
// Probes where the expected improvement within the budget is greatest (Gardner et al., Bayesian
// optimization with inequality constraints, 2014).
#include "analyse/search_choice.h"

#include <math.h>

#include "base/array.h"

static const double FIRST_PROBE = 0.8; // of the baseline's value
static const double MOST_RISK = 0.3;   // that the winner is over the budget
static const double LEAST_GAIN = 1e-5;
// A probe that breaks the budget still shows where its edge is, if there are probes left to use
// that.
static const double EARLY_CAUTION = 0.6;
enum { SLICES = 24, MOST_GRID = 4096, CLIMBS = 4 };

static double normal_below(double z)
{
    return erfc(-z * M_SQRT1_2) / 2;
}

// The mean of the part of a normal variable that is above 0.
static double positive_part(double mean, double deviation)
{
    double z = mean / deviation;
    return mean * normal_below(z) + deviation * exp(-z * z / 2) / sqrt(2 * M_PI);
}

double search_cost(const struct search *search, double time, double power)
{
    return (search->goal == SEARCH_ENERGY_DELAY ? 2 : 1) * time + power;
}

static const struct trial *find_winner(const struct belief *belief, uint64_t struck, double *cost)
{
    const struct trial *winner = NULL;
    *cost = 0;
    for (size_t i = 0; i < belief->evidence->count; i++) {
        const struct trial *trial = &belief->evidence->trials[i];
        struct forecast forecast = belief_forecast(belief, trial->setting);
        double time = 0;
        double risk = 0;
        for (size_t shape = 0; shape < TIME_SHAPES; shape++) {
            struct normal guess = forecast.times[shape];
            double excess = guess.mean - log1p(belief->search->max_slowdown);
            time += belief->chances[shape] * guess.mean;
            risk += belief->chances[shape] * normal_below(excess / guess.deviation);
        }
        double own_cost = search_cost(belief->search, time, forecast.power.mean);
        if (!trial->has_failed && !(struck >> i & 1) && risk < MOST_RISK && own_cost < *cost) {
            winner = trial;
            *cost = own_cost;
        }
    }
    return winner;
}

const struct trial *choose_winner(const struct search *search, const struct evidence *evidence,
                                  uint64_t struck)
{
    struct belief belief;
    belief_form(&belief, search, evidence);
    double cost;
    return find_winner(&belief, struck, &cost);
}

struct quest {
    struct belief belief;
    double cost_to_beat;
    double time_limit;
    double caution;
    struct search_setting best;
    double best_gain;
};

static double expected_gain(const struct quest *quest, struct normal time, struct normal power)
{
    const double reach = 3.5;
    double highest = fmin((quest->time_limit - time.mean) / time.deviation, reach);
    if (highest <= -reach) {
        return 0;
    }
    double width = (highest + reach) / SLICES;
    double gain = 0;
    for (int slice = 0; slice < SLICES; slice++) {
        double z = width * (slice + 0.5) - reach;
        double cost = search_cost(quest->belief.search, time.mean + z * time.deviation, power.mean);
        gain += exp(-z * z / 2) * positive_part(quest->cost_to_beat - cost, power.deviation);
    }
    return gain * width / sqrt(2 * M_PI) * pow(normal_below(highest), quest->caution - 1);
}

static bool is_tried(const struct evidence *evidence, struct search_setting setting)
{
    bool is_found = search_is_baseline(setting);
    for (size_t i = 0; i < evidence->count && !is_found; i++) {
        is_found = settings_are_equal(evidence->trials[i].setting, setting);
    }
    return is_found;
}

// A program that fails at one setting is taken to fail below it, and perhaps just above.
static double chance_of_working(const struct belief *belief, struct search_setting setting)
{
    double chance = 1;
    for (size_t i = 0; i < belief->evidence->count; i++) {
        const struct trial *trial = &belief->evidence->trials[i];
        double nearness = trial->has_failed;
        for (size_t axis = 0; axis < belief->search->axis_count; axis++) {
            if (trial->setting.steps[axis] > 0) {
                nearness = fmin(nearness, (double)setting.steps[axis] / trial->setting.steps[axis]);
            }
        }
        chance = fmin(chance, 1 - nearness);
    }
    return chance;
}

static void consider(struct quest *quest, struct search_setting setting)
{
    if (is_tried(quest->belief.evidence, setting)) {
        return;
    }
    struct forecast forecast = belief_forecast(&quest->belief, setting);
    double gain = 0;
    for (size_t shape = 0; shape < TIME_SHAPES; shape++) {
        gain += quest->belief.chances[shape] *
                expected_gain(quest, forecast.times[shape], forecast.power);
    }
    gain *= chance_of_working(&quest->belief, setting);
    if (gain > quest->best_gain) {
        quest->best = setting;
        quest->best_gain = gain;
    }
}

// Considers at most `most` values of each axis from `axis` on, in all combinations.
static void survey(struct quest *quest, struct search_setting setting, size_t axis, size_t most)
{
    const struct search *search = quest->belief.search;
    if (axis == search->axis_count) {
        consider(quest, setting);
        return;
    }
    size_t count = search->axes[axis].count;
    for (size_t steps = 0; steps < count; steps += CEIL_DIV(count, most)) {
        setting.steps[axis] = (uint32_t)steps;
        survey(quest, setting, axis + 1, most);
    }
}

static void climb(struct quest *quest, size_t axis)
{
    struct search_setting setting = quest->best;
    for (uint32_t steps = 0; steps < quest->belief.search->axes[axis].count; steps++) {
        setting.steps[axis] = steps;
        consider(quest, setting);
    }
}

// Each knob is first tried alone, which tells their effects apart.
static struct search_setting opening(const struct search *search, size_t index)
{
    struct search_axis axis = search->axes[index];
    uint32_t steps = axis.count > 1;
    while (axis.values && steps + 1 < axis.count &&
           exp(-axis_depth(axis, steps)) + exp(-axis_depth(axis, steps + 1)) > 2 * FIRST_PROBE) {
        steps++;
    }
    struct search_setting setting = {0};
    setting.steps[index] = steps;
    return setting;
}

bool choose_probe(const struct search *search, const struct evidence *evidence,
                  struct search_setting *probe)
{
    bool can_open = search->trials > 2 * search->axis_count;
    for (size_t axis = 0; can_open && axis < search->axis_count; axis++) {
        *probe = opening(search, axis);
        if (!is_tried(evidence, *probe)) {
            return true;
        }
    }
    struct quest quest = {
        .time_limit = log1p(search->max_slowdown) - evidence->time_spread / 2,
        .caution = evidence->count + 2 < search->trials ? EARLY_CAUTION : 1,
        .best_gain = LEAST_GAIN,
    };
    belief_form(&quest.belief, search, evidence);
    find_winner(&quest.belief, 0, &quest.cost_to_beat);
    size_t most = (size_t)lround(pow(MOST_GRID, 1 / (double)MAX(search->axis_count, 1)));
    survey(&quest, (struct search_setting){0}, 0, most);
    for (size_t i = 0; i < CLIMBS * search->axis_count; i++) {
        climb(&quest, i % search->axis_count);
    }
    *probe = quest.best;
    return !search_is_baseline(*probe);
}
