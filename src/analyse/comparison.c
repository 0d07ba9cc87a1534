// SPDX-License-Identifier: BSD-3-Clause
// Whether one set of repetitions differs from another.
#include "analyse/comparison.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analyse/metrics.h"
#include "base/text.h"

const char *const verdict_names[3] = {"unclear", "higher", "lower"};

static struct moments of_logarithms(const double *samples, size_t count)
{
    struct moments moments = {0};
    for (size_t i = 0; i < count; i++) {
        moments_add(&moments, log(samples[i]));
    }
    return moments;
}

static enum verdict verdict_of(struct interval ratio)
{
    return ratio.low > 1 ? VERDICT_HIGHER : ratio.high < 1 ? VERDICT_LOWER : VERDICT_UNCLEAR;
}

struct difference compare_samples(double *first, size_t first_count, double *second,
                                  size_t second_count)
{
    struct difference difference = {
        .medians = {median_of(first, first_count), median_of(second, second_count)},
        .counts = {first_count, second_count},
        .ratio = {NAN, NAN, NAN},
        .why_unclear = "",
    };
    if (first[0] <= 0 || second[0] <= 0) {
        difference.why_unclear = "some values are not above 0";
        return difference;
    }
    struct interval logs = welch_interval(of_logarithms(first, first_count),
                                          of_logarithms(second, second_count), 0.95);
    difference.ratio = (struct interval){exp(logs.middle), exp(logs.low), exp(logs.high)};
    difference.verdict = verdict_of(difference.ratio);
    difference.why_unclear = isnan(logs.low)                   ? "needs repetitions"
                             : logs.low == 0 && logs.high == 0 ? "all equal"
                                                               : "";
    return difference;
}

static const char *covers_of(const runs *list)
{
    return metric_covers(&list->items[list->count - 1], "energy_joules");
}

static double hosts_of(const runs *list)
{
    return fmax(run_number(&list->items[list->count - 1], WHOLE_RUN, "hosts"), 1);
}

static const char *domains_of(const runs *list)
{
    const char *domains = run_fact(&list->items[list->count - 1], "", FACT_DOMAINS);
    return domains ? domains : "user";
}

static bool is_shared(const runs *list)
{
    bool shared = false;
    for (size_t i = 0; i < list->count; i++) {
        shared |= run_fact(&list->items[i], "", FACT_SHARED) != NULL;
    }
    return shared;
}

// Whether the metric may be compared.
static bool check_meters(const runs *first, const runs *second, const char *name,
                         struct notes *notes)
{
    if (!metric_is_metered(name)) {
        return true;
    }
    if (strcmp(covers_of(first), covers_of(second)) != 0) {
        notes_add(notes, "energy is not compared, since the meters differ: %s against %s",
                  covers_of(first), covers_of(second));
        return false;
    }
    if (hosts_of(first) != hosts_of(second)) {
        notes_add(notes, "the energies are those of %.0f and of %.0f hosts", hosts_of(first),
                  hosts_of(second));
    }
    if (is_shared(first) || is_shared(second)) {
        notes_add(notes, "other jobs were on the meters, so the energy is not these runs' alone");
    }
    return true;
}

static bool is_listed(const struct comparison *comparison, const char *name)
{
    for (size_t i = 0; i < comparison->metrics.count; i++) {
        if (strcmp(comparison->metrics.items[i].name, name) == 0) {
            return true;
        }
    }
    return false;
}

static bool add_metric(const runs *first, const runs *second, const char *name, double *numbers,
                       struct comparison *comparison)
{
    if (is_listed(comparison, name)) {
        return true;
    }
    size_t first_count = repetitions_numbers(first, WHOLE_RUN, name, numbers);
    size_t second_count = repetitions_numbers(second, WHOLE_RUN, name, numbers + first_count);
    if (!first_count || !second_count || !check_meters(first, second, name, &comparison->notes)) {
        return true;
    }
    struct difference difference =
        compare_samples(numbers, first_count, numbers + first_count, second_count);
    enum source sources[2] = {repetitions_find(first, WHOLE_RUN, name)->source,
                              repetitions_find(second, WHOLE_RUN, name)->source};
    difference.name = name;
    difference.source = MAX(sources[0], sources[1]);
    // A replay gives the same every time.
    if (sources[0] == SOURCE_PREDICTED && sources[1] == SOURCE_PREDICTED &&
        !isnan(difference.ratio.middle)) {
        difference.ratio.low = difference.ratio.high = difference.ratio.middle;
        difference.verdict = verdict_of(difference.ratio);
        difference.why_unclear = difference.verdict == VERDICT_UNCLEAR ? "all equal" : "";
    }
    return ARRAY_PUSH(comparison->metrics, difference);
}

static void note_failures(const runs *list, struct notes *notes)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct run *run = &list->items[i];
        if (run->status != RUN_OK) {
            notes_add(
                notes, "run %s did not end well (%s), %s", run->id, run_status_names[run->status],
                repetition_counts(list, i) ? "so its values may mean little" : "and is left out");
        }
    }
}

bool compare_runs(const runs *first, const runs *second, struct comparison *comparison)
{
    note_failures(first, &comparison->notes);
    note_failures(second, &comparison->notes);
    if (strcmp(domains_of(first), domains_of(second)) != 0) {
        notes_add(&comparison->notes, "events were counted in different domains: %s against %s",
                  domains_of(first), domains_of(second));
    }
    double *numbers = calloc(first->count + second->count + 1, sizeof *numbers);
    bool ok = numbers != NULL;
    for (size_t i = 0; ok && i < first->count; i++) {
        const struct run *run = &first->items[i];
        for (size_t v = 0; ok && v < run->values.count; v++) {
            const struct value *value = &run->values.items[v];
            ok = !scope_is_whole_run(value->scope) ||
                 add_metric(first, second, value->name, numbers, comparison);
        }
    }
    free(numbers);
    return ok;
}

void comparison_clear(struct comparison *comparison)
{
    free(comparison->metrics.items);
    notes_clear(&comparison->notes);
    *comparison = (struct comparison){0};
}
