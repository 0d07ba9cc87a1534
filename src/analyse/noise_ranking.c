// SPDX-License-Identifier: BSD-3-Clause
// Ranking counters by how well they survive noise.
#include "analyse/noise_ranking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analyse/noise_cells.h"
#include "base/text.h"

const char *const noise_growth_names[NOISE_GROWTHS] = {"untested", "grows", "flat"};

struct ranker {
    noise_cells cells;
    const struct noise_options *options;
    const char *wall_time;
    struct noise_ranking *ranking;
};

static double sum_of_means(const struct running_mean *means, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += means[i].mean;
    }
    return sum;
}

// NORC's way: stored values as weights.
static void weigh_paths(const struct noise_cell *cell, const struct counter_sums *counter,
                        noise_share_taker *take, void *context)
{
    size_t locations = cell->location_count;
    for (int which = 0; which < NOISE_SIDES; which++) {
        const struct side_sums *side = &counter->sides[which];
        double total = sum_of_means(side->means, cell->paths.count * locations);
        for (size_t i = 0; i < cell->paths.count; i++) {
            struct noise_deviations own = side->paths[i].deviations;
            if (own.weight == 0) {
                continue;
            }
            double percent = 100 * (sum_of_means(side->means + i * locations, locations) / total);
            struct noise_share share = {
                .first_run = cell->first_run,
                .counter = counter->name,
                .side = which,
                .visits = side->paths[i].visits,
                .sums = {percent, percent * own.sum / own.weight,
                         percent * own.squares / own.weight},
                .bins = side->bins ? side->bins + i * NOISE_BINS : NULL,
                .bin_weight = percent / own.weight,
            };
            take(context, &share);
        }
    }
}

struct pool {
    const struct noise_options *options;
    struct noise_deviations sides[NOISE_SIDES];
};

// As in NORC, the thresholds hold for each side by itself.
static void pool_share(void *context, const struct noise_share *share)
{
    struct pool *pool = context;
    if (share->visits >= pool->options->least_visits &&
        share->sums.weight >= pool->options->least_contribution_percent) {
        noise_deviations_add(&pool->sides[share->side], share->sums);
    }
}

// NULL when memory runs out.
static char *full_path(const struct noise_cell *cell, int32_t index)
{
    struct noise_path path = cell->paths.items[index];
    if (path.parent == NOISE_NO_PARENT) {
        return strdup(path.name);
    }
    char *outer = full_path(cell, path.parent);
    char *joined = outer ? text_format("%s/%s", outer, path.name) : NULL;
    free(outer);
    return joined;
}

// A counter such as CPU time has values for the whole run alone.
static bool was_measured(const struct noise_cell *cell, const struct counter_sums *sums,
                         size_t path)
{
    for (const struct side_sums *side = sums->sides; side < sums->sides + NOISE_SIDES; side++) {
        if (side->means[path * cell->location_count].count > 0 ||
            side->paths[path].totals.logarithms.count > 0) {
            return true;
        }
    }
    return false;
}

// Unlike NORC's: exclusive weights, visits per run, and one set of paths for both sides.
static bool judge_regions(const struct ranker *ranker, const struct noise_cell *cell,
                          const struct counter_sums *sums, struct noise_counter *counter)
{
    const struct noise_options *options = ranker->options;
    const struct path_sums *quiet = sums->sides[NOISE_QUIET].paths;
    const struct path_sums *noisy = sums->sides[NOISE_NOISY].paths;
    double runs = (double)(sums->sides[NOISE_QUIET].run_count + sums->sides[NOISE_NOISY].run_count);
    double total = 0;
    for (size_t i = 0; i < cell->paths.count; i++) {
        total += quiet[i].own + noisy[i].own;
    }
    for (size_t i = 0; total > 0 && i < cell->paths.count; i++) {
        double share = (quiet[i].own + noisy[i].own) / total;
        if (!was_measured(cell, sums, i) || 100 * share < options->least_contribution_percent ||
            (quiet[i].visits + noisy[i].visits) / runs < options->least_visits) {
            continue;
        }
        char *path = full_path(cell, (int32_t)i);
        if (!path) {
            return false;
        }
        struct noise_region region = {
            cell->name, run_text(&ranker->ranking->texts, path), share,
            noise_judge(quiet[i].totals, noisy[i].totals, options->tolerance, 1)};
        free(path);
        if (!ARRAY_PUSH(counter->regions, region)) {
            return false;
        }
    }
    return true;
}

static struct noise_totals quiet_totals(const struct noise_cell *cell, const char *name)
{
    const struct counter_sums *sums = noise_cell_counter(cell, name);
    return sums ? sums->sides[NOISE_QUIET].totals : (struct noise_totals){0};
}

static double size_of(const struct ranker *ranker, const struct noise_cell *cell)
{
    return cell->size > 0 ? cell->size : quiet_totals(cell, ranker->wall_time).plain.mean;
}

// The quiet runs of a larger problem stand where noisy ones would.
static struct noise_judgement judge_step(const struct ranker *ranker, const char *name,
                                         const struct noise_cell *small,
                                         const struct noise_cell *large)
{
    return noise_judge(quiet_totals(small, name), quiet_totals(large, name),
                       ranker->options->tolerance, 1);
}

// The cell with the largest problem in the setting of `small`, if `small` has the smallest and
// the two clearly differ. Otherwise NULL.
static const struct noise_cell *largest_beside(const struct ranker *ranker, const char *name,
                                               const struct noise_cell *small)
{
    const struct noise_cell *large = small;
    for (size_t i = 0; i < ranker->cells.count; i++) {
        const struct noise_cell *other = &ranker->cells.items[i];
        if (other->setting == small->setting &&
            quiet_totals(other, name).plain.count >= NOISE_LEAST_RUNS) {
            if (size_of(ranker, other) < size_of(ranker, small)) {
                return NULL;
            }
            large = size_of(ranker, other) > size_of(ranker, large) ? other : large;
        }
    }
    if (large == small) {
        return NULL;
    }
    return small->size > 0 ||
                   judge_step(ranker, ranker->wall_time, small, large).verdict == NOISE_SENSITIVE
               ? large
               : NULL;
}

static void judge_growth(const struct ranker *ranker, struct noise_counter *counter)
{
    bool is_constant = true;
    for (size_t i = 0; i < ranker->cells.count; i++) {
        const struct noise_cell *small = &ranker->cells.items[i];
        struct moments before = quiet_totals(small, counter->name).plain;
        const struct noise_cell *large =
            before.count >= NOISE_LEAST_RUNS ? largest_beside(ranker, counter->name, small) : NULL;
        if (large) {
            struct noise_judgement step = judge_step(ranker, counter->name, small, large);
            bool grows = step.verdict == NOISE_SENSITIVE &&
                         quiet_totals(large, counter->name).plain.mean > before.mean;
            counter->growth = MAX(counter->growth, grows ? NOISE_GROWS : NOISE_FLAT);
            is_constant &= step.is_exact;
        }
    }
    if (counter->growth == NOISE_FLAT && is_constant && counter->judgement.is_exact) {
        counter->judgement.verdict = NOISE_CONSTANT;
    }
}

static bool judge_counter(const struct ranker *ranker, struct noise_counter *counter)
{
    struct pool pool = {.options = ranker->options};
    for (size_t i = 0; i < ranker->cells.count; i++) {
        const struct noise_cell *cell = &ranker->cells.items[i];
        const struct counter_sums *sums = noise_cell_counter(cell, counter->name);
        if (!sums) {
            continue;
        }
        weigh_paths(cell, sums, pool_share, &pool);
        struct noise_judgement judgement =
            noise_judge(sums->sides[NOISE_QUIET].totals, sums->sides[NOISE_NOISY].totals,
                        ranker->options->tolerance, ranker->cells.count);
        if (sums->wrapped_values > 0) {
            judgement.verdict = NOISE_WRAPPED;
            judgement.further_runs = 0;
            counter->wrapped_values += sums->wrapped_values;
        }
        if (!counter->cell || noise_is_worse(&judgement, &counter->judgement)) {
            counter->judgement = judgement;
            counter->cell = cell->name;
        }
        if (ranker->options->wants_regions && !judge_regions(ranker, cell, sums, counter)) {
            return false;
        }
    }
    counter->score = noise_score_of(pool.sides);
    judge_growth(ranker, counter);
    counter->is_recommended =
        counter->judgement.verdict == NOISE_RESILIENT && counter->growth != NOISE_FLAT;
    return true;
}

static bool add_counter(const struct ranker *ranker, const char *name)
{
    struct noise_ranking *ranking = ranker->ranking;
    bool is_wanted = name != ranker->wall_time || !ranker->options->hides_wall_time;
    for (size_t i = 0; is_wanted && i < ranking->counters.count; i++) {
        is_wanted = ranking->counters.items[i].name != name;
    }
    return !is_wanted ||
           (ARRAY_PUSH(ranking->counters, (struct noise_counter){.name = name}) &&
            judge_counter(ranker, &ranking->counters.items[ranking->counters.count - 1]));
}

// Wall time is the positive control: noise that leaves it alone tests nothing.
static void check_wall_time(const struct ranker *ranker)
{
    size_t tested = 0;
    size_t unmoved = 0;
    for (size_t i = 0; i < ranker->cells.count; i++) {
        const struct counter_sums *sums =
            noise_cell_counter(&ranker->cells.items[i], ranker->wall_time);
        if (sums) {
            struct interval shift =
                noise_judge(sums->sides[NOISE_QUIET].totals, sums->sides[NOISE_NOISY].totals,
                            ranker->options->tolerance, 1)
                    .shift;
            tested += !isnan(shift.low);
            unmoved += shift.low <= 1;
        }
    }
    if (unmoved > 0) {
        notes_add(&ranker->ranking->warnings,
                  "the noise did not clearly move even wall time%s, so 'resilient' says little; "
                  "use heavier noise or more runs",
                  tested > 1 ? label_format(" in %zu of %zu cells", unmoved, tested).text : "");
    }
}

static int by_merit(const void *a, const void *b)
{
    const struct noise_counter *x = a;
    const struct noise_counter *y = b;
    if (x->judgement.verdict != y->judgement.verdict) {
        return x->judgement.verdict < y->judgement.verdict ? -1 : 1;
    }
    return (x->score.rank > y->score.rank) - (x->score.rank < y->score.rank);
}

static bool sort_counters(struct noise_ranking *ranking)
{
    size_t count = ranking->counters.count;
    if (count == 0) {
        return true;
    }
    struct noise_score **scores = calloc(count, sizeof *scores);
    if (!scores) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        scores[i] = &ranking->counters.items[i].score;
    }
    noise_scores_compare(scores, count);
    free(scores);
    qsort(ranking->counters.items, count, sizeof *ranking->counters.items, by_merit);
    return true;
}

wattif_status noise_rank(struct noise_source source, const struct noise_options *options,
                         struct noise_ranking *ranking, wattif_error *err)
{
    struct ranker ranker = {.options = options,
                            .wall_time = run_text(&ranking->texts, options->wall_time),
                            .ranking = ranking};
    bool has_memory = noise_cells_gather(source, false, &ranker.cells, ranking);
    for (size_t i = 0; has_memory && i < ranker.cells.count; i++) {
        const struct noise_cell *cell = &ranker.cells.items[i];
        for (size_t j = 0; has_memory && j < cell->counters.count; j++) {
            has_memory = add_counter(&ranker, cell->counters.items[j].name);
        }
    }
    has_memory = has_memory && sort_counters(ranking) && !ranking->texts.is_out_of_memory;
    if (has_memory) {
        ranking->cell_count = ranker.cells.count;
        check_wall_time(&ranker);
    }
    noise_cells_clear(&ranker.cells);
    return has_memory ? WATTIF_OK : error_no_memory(err);
}

void noise_ranking_clear(struct noise_ranking *ranking)
{
    for (size_t i = 0; i < ranking->counters.count; i++) {
        free(ranking->counters.items[i].regions.items);
    }
    free(ranking->counters.items);
    notes_clear(&ranking->warnings);
    run_clear(&ranking->texts);
    *ranking = (struct noise_ranking){0};
}

bool noise_list_shares(struct noise_source source, noise_share_taker *take, void *context)
{
    noise_cells cells = {0};
    struct noise_ranking ranking = {0};
    bool has_memory =
        noise_cells_gather(source, true, &cells, &ranking) && !ranking.texts.is_out_of_memory;
    for (size_t i = 0; has_memory && i < cells.count; i++) {
        for (size_t j = 0; j < cells.items[i].counters.count; j++) {
            weigh_paths(&cells.items[i], &cells.items[i].counters.items[j], take, context);
        }
    }
    noise_cells_clear(&cells);
    noise_ranking_clear(&ranking);
    return has_memory;
}
