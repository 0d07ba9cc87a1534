// SPDX-License-Identifier: BSD-3-Clause
// A noise ranking as JSON, for the command and for the report.
#include "campaign/ranking/ranking_json.h"

#include <math.h>

#include "base/units.h"

struct label noise_remark(const struct noise_counter *counter)
{
    const struct noise_judgement *judgement = &counter->judgement;
    size_t further = judgement->further_runs;
    if (judgement->verdict == NOISE_WRAPPED) {
        return label_format("%zu wrapped value%s left out", counter->wrapped_values,
                            plural(counter->wrapped_values));
    }
    if (judgement->verdict == NOISE_CONSTANT) {
        return label_format(isnan(judgement->shift.middle) ? "always 0"
                                                           : "the same for every problem size");
    }
    if (further > 100) {
        // So far from the runs at hand, the figure is no more than a guess.
        return label_format("needs over 100 more quiet and noisy runs");
    }
    if (further > 0) {
        return label_format("needs %s %s more quiet and noisy run%s",
                            judgement->verdict == NOISE_TOO_FEW_RUNS ? "at least" : "about",
                            format_count(further).text, plural(further));
    }
    if (counter->growth == NOISE_FLAT) {
        return label_format("does not grow with the problem size");
    }
    return label_format("%s", judgement->is_exact ? "constant from run to run" : "");
}

// Takes both references, and gives NULL if either is.
static json_t *merged(json_t *first, json_t *second)
{
    if (json_object_update_new(first, second) != 0) {
        json_decref(first);
        return NULL;
    }
    return first;
}

static json_t *sides_json(double quiet, double noisy)
{
    return json_pack("{s:o, s:o}", "quiet", json_quantity(quiet), "noisy", json_quantity(noisy));
}

static json_t *judgement_json(const struct noise_judgement *judgement)
{
    return json_pack("{s:s, s:{s:o, s:o, s:o}, s:o, s:o, s:I}", "verdict",
                     noise_verdict_names[judgement->verdict], "shift", "ratio",
                     json_number_or_null(judgement->shift.middle), "low",
                     json_number_or_null(judgement->shift.low), "high",
                     json_number_or_null(judgement->shift.high), "scatter",
                     sides_json(judgement->quiet_scatter, judgement->noisy_scatter), "runs",
                     sides_json((double)judgement->quiet_runs, (double)judgement->noisy_runs),
                     "further_runs", (json_int_t)judgement->further_runs);
}

static json_t *score_json(const struct noise_score *score)
{
    return json_pack("{s:o, s:o, s:o, s:{s:I, s:b, s:o, s:o, s:o}}", "resilience",
                     json_number_or_null(score->resilience), "deviation",
                     json_number_or_null(score->deviation), "susceptibility",
                     json_number_or_null(score->susceptibility), "norc", "rank",
                     (json_int_t)score->rank, "makes_cutoff", score->makes_cutoff, "weight",
                     json_number_or_null(score->weight), "mean",
                     sides_json(score->mean[NOISE_QUIET], score->mean[NOISE_NOISY]), "variance",
                     sides_json(score->variance[NOISE_QUIET], score->variance[NOISE_NOISY]));
}

static json_t *counter_json(const struct noise_counter *counter)
{
    json_t *regions = json_array();
    for (size_t i = 0; i < counter->regions.count; i++) {
        const struct noise_region *region = &counter->regions.items[i];
        json_t *place = json_pack("{s:o, s:o, s:f}", "cell", json_text(region->cell), "region",
                                  json_text(region->path), "share", region->share);
        json_array_append_new(regions, merged(place, judgement_json(&region->judgement)));
    }
    json_t *object = merged(json_pack("{s:o}", "counter", json_text(counter->name)),
                            judgement_json(&counter->judgement));
    return merged(merged(object, score_json(&counter->score)),
                  json_pack("{s:o, s:s, s:I, s:s, s:b, s:o}", "cell", json_text(counter->cell),
                            "remark", noise_remark(counter).text, "wrapped_values",
                            (json_int_t)counter->wrapped_values, "growth",
                            noise_growth_names[counter->growth], "recommended",
                            counter->is_recommended, "regions", regions));
}

json_t *noise_ranking_json(const struct noise_ranking *ranking)
{
    json_t *counters = json_array();
    for (size_t i = 0; i < ranking->counters.count; i++) {
        json_array_append_new(counters, counter_json(&ranking->counters.items[i]));
    }
    return json_pack(
        "{s:o, s:o, s:o}", "ranking", counters, "runs",
        sides_json((double)ranking->runs[NOISE_QUIET], (double)ranking->runs[NOISE_NOISY]),
        "warnings", json_notes(&ranking->warnings));
}
