// SPDX-License-Identifier: BSD-3-Clause
// Chooses the runs that one power model can describe, and makes samples of them.
#include "analyse/power_runs.h"

#include <stdlib.h>
#include <string.h>

#include "analyse/metrics.h"
#include "base/settings.h"

// Under this, the CPU time is too small a cause for the joules that a fit would lay on it.
static const double LEAST_BUSY_CORES = 0.25;

static bool is_clock(const struct pair *parameter)
{
    return strcmp(parameter->key, POWER_CLOCK_PARAMETER) == 0;
}

static const char *covers_of(const struct run *run)
{
    return metric_covers(run, "energy_joules");
}

static bool is_shared(const struct run *run)
{
    return run_fact(run, "", FACT_SHARED) != NULL;
}

bool power_run_is_usable(const struct run *run)
{
    for (size_t i = 0; i < run->parameters.count; i++) {
        const struct pair *parameter = &run->parameters.items[i];
        if (!is_clock(parameter) && (text_starts_with(parameter->key, "cpu.") ||
                                     text_starts_with(parameter->key, "gpu."))) {
            return false;
        }
    }
    // A live policy changes the clock as the run goes.
    const char *policy = pairs_find(&run->tags, "policy");
    const struct value *energy = run_find(run, WHOLE_RUN, "energy_joules");
    return run->status == RUN_OK && (!policy || strcmp(policy, "tuned") == 0) &&
           !run_any_fact(run, FACT_KNOB_FAILURE) && energy && energy->source == SOURCE_MEASURED &&
           energy->number > 0 && run_number(run, WHOLE_RUN, "wall_seconds") > 0 &&
           run_number(run, WHOLE_RUN, "cpu_seconds") >= 0;
}

double power_run_hertz(const struct run *run)
{
    // The hardware may have granted less than was asked for.
    const char *granted = run_any_fact(run, POWER_CLOCK_PARAMETER);
    const char *given = granted ? granted : pairs_find(&run->parameters, POWER_CLOCK_PARAMETER);
    const char *limit = run_any_fact(run, "clock_limit_hertz");
    double hertz = NAN;
    wattif_error ignored;
    if (given) {
        units_parse(given, UNIT_HERTZ, &hertz, &ignored);
    }
    if (isnan(hertz) && limit) {
        hertz = strtod(limit, NULL);
    }
    return hertz > 0 ? hertz : NAN;
}

static bool has_parameters_of(const struct run *run, const struct run *other)
{
    for (size_t i = 0; i < other->parameters.count; i++) {
        const struct pair *parameter = &other->parameters.items[i];
        const char *text = pairs_find(&run->parameters, parameter->key);
        if (!is_clock(parameter) && (!text || strcmp(text, parameter->text) != 0)) {
            return false;
        }
    }
    return true;
}

static bool did_same_work(const struct run *a, const struct run *b)
{
    bool is_same = a->command.count == b->command.count && strcmp(a->name, b->name) == 0;
    for (size_t i = 0; is_same && i < a->command.count; i++) {
        is_same = strcmp(a->command.items[i], b->command.items[i]) == 0;
    }
    return is_same && has_parameters_of(a, b) && has_parameters_of(b, a);
}

static struct power_sample sample_of(const struct run *const *chosen, size_t index)
{
    const struct run *run = chosen[index];
    double busy = run_number(run, WHOLE_RUN, "cpu_seconds");
    double computing = fmin(run_number(run, WHOLE_RUN, "cpu_seconds" OUTSIDE_MPI), busy);
    size_t work = 0;
    while (work < index && !did_same_work(chosen[work], run)) {
        work++;
    }
    return (struct power_sample){
        .joules = run_number(run, WHOLE_RUN, "energy_joules"),
        .host_seconds = fmax(run_number(run, WHOLE_RUN, "hosts"), 1) *
                        run_number(run, WHOLE_RUN, "wall_seconds"),
        .computing_seconds = computing,
        .waiting_seconds = busy - computing,
        .hertz = power_run_hertz(run),
        .work = work,
    };
}

static bool is_alone(const struct run *run)
{
    return !is_shared(run);
}

static bool has_clock(const struct run *run)
{
    return !isnan(power_run_hertz(run));
}

// Keeps the runs that pass the test, unless none does. Gives how many are left.
static size_t prefer(const struct run **chosen, size_t count, bool (*test)(const struct run *))
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (test(chosen[i])) {
            chosen[kept++] = chosen[i];
        }
    }
    return kept > 0 ? kept : count;
}

bool power_model_fit(const runs *list, double nominal_hertz, struct power_model *out,
                     struct notes *notes)
{
    const struct run *chosen[POWER_MOST_SAMPLES];
    size_t count = 0;
    for (size_t i = list->count; i-- > 0 && count < POWER_MOST_SAMPLES;) {
        const struct run *run = &list->items[i];
        if (power_run_is_usable(run) &&
            (count == 0 || strcmp(covers_of(run), covers_of(chosen[0])) == 0)) {
            chosen[count++] = run;
        }
    }
    if (count == 0) {
        return false;
    }
    count = prefer(chosen, prefer(chosen, count, is_alone), has_clock);
    if (count < list->count) {
        notes_add(
            notes,
            "the power fit leaves out %zu of %zu runs: failed ones, and those with no measured "
            "energy, other or shared meters, other or failed knobs, or an unknown clock",
            list->count - count, list->count);
    }
    struct power_sample samples[POWER_MOST_SAMPLES];
    double most_busy_cores = 0;
    for (size_t i = 0; i < count; i++) {
        samples[i] = sample_of(chosen, i);
        most_busy_cores =
            fmax(most_busy_cores, (samples[i].computing_seconds + samples[i].waiting_seconds) /
                                      samples[i].host_seconds);
    }
    *out = (struct power_model){power_fit(samples, count, nominal_hertz), count,
                                label_format("%s", covers_of(chosen[0])), is_shared(chosen[0])};
    if (most_busy_cores < LEAST_BUSY_CORES) {
        notes_add(notes, "the runs of the power fit hardly used a CPU, so it cannot tell what a "
                         "busy core draws; fit runs that compute");
    }
    if (out->is_shared) {
        notes_add(notes, "the power model is fitted to meters that other jobs shared, so it may be "
                         "too high; measure on nodes of your own");
    }
    return true;
}
