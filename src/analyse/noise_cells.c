// SPDX-License-Identifier: BSD-3-Clause
// Summing runs into cells: means in a first pass, and deviations from them in a second.
#include "analyse/noise_cells.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"
#include "base/text.h"

enum { UNMATCHED = -1 };

// A path of the run that is being read.
struct match {
    uint64_t key;
    int64_t path; // in its cell
    double own;
    double inclusive;
};

struct gatherer {
    noise_cells *cells;
    struct noise_ranking *ranking;
    bool wants_bins;
    size_t run_index;
    struct map cell_index; // by the address of the name
    ARRAY(struct match) matches;
};

struct counter_sums *noise_cell_counter(const struct noise_cell *cell, const char *name)
{
    for (size_t i = 0; i < cell->counters.count; i++) {
        if (cell->counters.items[i].name == name) {
            return &cell->counters.items[i];
        }
    }
    return NULL;
}

// Siblings of the same name are told apart by their order.
static bool hash_paths(struct gatherer *gatherer, const struct noise_run *run)
{
    struct map seen = {0};
    bool has_memory = ARRAY_RESERVE(gatherer->matches, run->path_count);
    for (size_t i = 0; has_memory && i < run->path_count; i++) {
        int32_t parent = run->paths[i].parent;
        uint64_t outer = parent == NOISE_NO_PARENT ? 1 : gatherer->matches.items[parent].key;
        uint64_t key = hash_text(outer, run->paths[i].name);
        const uint64_t *count = map_find(&seen, key);
        uint64_t earlier = count ? *count : 0;
        gatherer->matches.items[i].key = hash_mix(hash_mix(key + 1) + earlier);
        has_memory = map_put(&seen, key, earlier + 1);
    }
    map_clear(&seen);
    return has_memory;
}

static struct noise_cell *add_cell(struct gatherer *gatherer, const struct noise_run *run,
                                   const char *name)
{
    struct run *texts = &gatherer->ranking->texts;
    noise_cells *cells = gatherer->cells;
    struct noise_cell empty = {.setting = run_text(texts, run->setting),
                               .name = name,
                               .first_run = gatherer->run_index,
                               .size = run->size,
                               .location_count = run->location_count};
    if (!map_put(&gatherer->cell_index, (uintptr_t)name, cells->count) ||
        !ARRAY_PUSH(*cells, empty)) {
        return NULL;
    }
    struct noise_cell *cell = &cells->items[cells->count - 1];
    for (size_t i = 0; i < run->path_count; i++) {
        struct noise_path path = {run_text(texts, run->paths[i].name), run->paths[i].parent, 0};
        if (!ARRAY_PUSH(cell->paths, path) ||
            !map_put(&cell->path_index, gatherer->matches.items[i].key, i)) {
            return NULL;
        }
    }
    return cell;
}

// Matches the run's paths too. This and the next give NULL when memory runs out.
static struct noise_cell *cell_for(struct gatherer *gatherer, const struct noise_run *run)
{
    char *joined = text_format("%s%s%s", run->setting, *run->problem ? "/" : "", run->problem);
    const char *name = joined ? run_text(&gatherer->ranking->texts, joined) : NULL;
    free(joined);
    if (!name || !hash_paths(gatherer, run)) {
        return NULL;
    }
    const uint64_t *index = map_find(&gatherer->cell_index, (uintptr_t)name);
    struct noise_cell *cell =
        index ? &gatherer->cells->items[*index] : add_cell(gatherer, run, name);
    bool has_strays = false;
    for (size_t i = 0; cell && i < run->path_count; i++) {
        const uint64_t *path = map_find(&cell->path_index, gatherer->matches.items[i].key);
        gatherer->matches.items[i].path = path ? (int64_t)*path : UNMATCHED;
        has_strays |= !path;
    }
    if (has_strays) {
        notes_add(&gatherer->ranking->warnings,
                  "%s: call paths that its first run lacks count only in the totals", name);
    }
    return cell;
}

static struct counter_sums *counter_for(struct noise_cell *cell, const char *name, bool wants_bins)
{
    struct counter_sums *counter = noise_cell_counter(cell, name);
    if (counter) {
        return counter;
    }
    if (!ARRAY_PUSH(cell->counters, (struct counter_sums){.name = name})) {
        return NULL;
    }
    counter = &cell->counters.items[cell->counters.count - 1];
    for (struct side_sums *side = counter->sides; side < counter->sides + NOISE_SIDES; side++) {
        side->paths = calloc(cell->paths.count + 1, sizeof *side->paths);
        side->means = calloc(cell->paths.count * cell->location_count + 1, sizeof *side->means);
        side->bins =
            wants_bins ? calloc(cell->paths.count * NOISE_BINS + 1, sizeof *side->bins) : NULL;
        if (!side->paths || !side->means || (wants_bins && !side->bins)) {
            return NULL;
        }
    }
    return counter;
}

static bool has_row(const struct noise_samples *samples, size_t path)
{
    return !samples->has_row || samples->has_row[path];
}

static void add_means(struct match *matches, const struct noise_run *run,
                      const struct noise_samples *samples, struct counter_sums *counter)
{
    size_t locations = run->location_count;
    for (size_t path = 0; path < run->path_count; path++) {
        struct match *match = &matches[path];
        double sum = 0;
        for (size_t i = 0; has_row(samples, path) && i < locations; i++) {
            double value = fabs(samples->values[path * locations + i]);
            sum += value;
            if (isnan(value)) {
                counter->wrapped_values++;
            } else if (match->path != UNMATCHED) {
                struct running_mean *mean =
                    &counter->sides[run->is_noisy].means[(size_t)match->path * locations + i];
                mean->mean += (value - mean->mean) / ++mean->count;
            }
        }
        match->own = match->inclusive = sum;
    }
}

// A sum that a wrapped value is part of is NAN, and is left out.
static void add_totals(struct match *matches, const struct noise_run *run, bool is_inclusive,
                       struct side_sums *side)
{
    double total = 0;
    for (size_t path = run->path_count; path-- > 0;) {
        const struct match *match = &matches[path];
        int32_t parent = run->paths[path].parent;
        if (parent == NOISE_NO_PARENT) {
            total += match->inclusive;
        } else if (is_inclusive) {
            matches[parent].own -= match->inclusive;
        } else {
            matches[parent].inclusive += match->inclusive;
        }
        if (match->path != UNMATCHED) {
            struct path_sums *sums = &side->paths[match->path];
            sums->visits += run->paths[path].visits;
            sums->own += fmax(match->own, 0);
            if (!isnan(match->inclusive)) {
                noise_totals_add(&sums->totals, match->inclusive);
            }
        }
    }
    side->run_count++;
    if (!isnan(total)) {
        noise_totals_add(&side->totals, total);
    }
}

static size_t bin_of(double percent)
{
    double place = 1 + floor((log10(percent) - NOISE_LEAST_DECADE) * NOISE_BINS_PER_DECADE);
    return percent == 0 ? 0 : (size_t)fmin(fmax(place, 1), NOISE_BINS - 1);
}

static void add_deviations(const struct match *matches, const struct noise_run *run,
                           const struct noise_samples *samples, struct side_sums *side)
{
    size_t locations = run->location_count;
    for (size_t path = 0; path < run->path_count; path++) {
        if (matches[path].path == UNMATCHED || !has_row(samples, path)) {
            continue;
        }
        const struct running_mean *means = side->means + (size_t)matches[path].path * locations;
        struct noise_deviations *sums = &side->paths[matches[path].path].deviations;
        for (size_t i = 0; i < locations; i++) {
            double value = fabs(samples->values[path * locations + i]);
            if (means[i].mean != 0 && !isnan(value)) {
                double percent = 100 * fabs(value - means[i].mean) / means[i].mean;
                noise_deviations_add(sums,
                                     (struct noise_deviations){1, percent, percent * percent});
                if (side->bins) {
                    side->bins[(size_t)matches[path].path * NOISE_BINS + bin_of(percent)]++;
                }
            }
        }
    }
}

static bool add_run(struct gatherer *gatherer, const struct noise_run *run, bool is_first_pass)
{
    struct noise_ranking *ranking = gatherer->ranking;
    struct noise_cell *cell = cell_for(gatherer, run);
    if (!cell) {
        return false;
    }
    if (run->location_count != cell->location_count) {
        notes_add(&ranking->warnings, "%s: runs with %zu locations, not %zu, were left out",
                  cell->name, run->location_count, cell->location_count);
        return true;
    }
    ranking->runs[run->is_noisy] += is_first_pass;
    for (size_t i = 0; i < run->sample_count; i++) {
        const struct noise_samples *samples = &run->samples[i];
        struct counter_sums *counter =
            counter_for(cell, run_text(&ranking->texts, samples->counter), gatherer->wants_bins);
        if (!counter) {
            return false;
        }
        struct side_sums *side = &counter->sides[run->is_noisy];
        if (is_first_pass) {
            add_means(gatherer->matches.items, run, samples, counter);
            add_totals(gatherer->matches.items, run, samples->is_inclusive, side);
        } else {
            add_deviations(gatherer->matches.items, run, samples, side);
        }
    }
    return true;
}

bool noise_cells_gather(struct noise_source source, bool wants_bins, noise_cells *cells,
                        struct noise_ranking *ranking)
{
    struct gatherer gatherer = {.cells = cells, .ranking = ranking, .wants_bins = wants_bins};
    bool has_memory = true;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; has_memory && i < source.run_count; i++) {
            struct noise_run run = {0};
            gatherer.run_index = i;
            has_memory =
                !source.read(source.context, i, &run) || add_run(&gatherer, &run, pass == 0);
        }
    }
    map_clear(&gatherer.cell_index);
    free(gatherer.matches.items);
    return has_memory;
}

void noise_cells_clear(noise_cells *cells)
{
    for (size_t i = 0; i < cells->count; i++) {
        struct noise_cell *cell = &cells->items[i];
        for (size_t j = 0; j < cell->counters.count; j++) {
            for (int side = 0; side < NOISE_SIDES; side++) {
                free(cell->counters.items[j].sides[side].paths);
                free(cell->counters.items[j].sides[side].means);
                free(cell->counters.items[j].sides[side].bins);
            }
        }
        free(cell->counters.items);
        free(cell->paths.items);
        map_clear(&cell->path_index);
    }
    free(cells->items);
    *cells = (noise_cells){0};
}
