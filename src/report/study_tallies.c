// SPDX-License-Identifier: BSD-3-Clause
// Summing the call paths that no choice on the page can tell apart.
#include "report/study_tallies.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"

enum {
    MOST_PATTERNS = 16,
    LEAST_TALLY_BYTES = 40,
    BIN_PARTS = 10000, // of a tally's weight
    ALL_PATTERNS = -1,
};

// They ascend from 0, and end before the next 0.
struct steps {
    double contribution_percent[9];
    double visits[7];
};

static const struct steps fine = {{0, 0.1, 0.5, 1, 2, 5, 10, 25}, {0, 10, 100, 1e3, 1e4, 1e5}};
static const struct steps coarse = {{0, 1}, {0, 100}}; // those of NORC's GUI

static const struct grain {
    const struct steps *steps;
    bool has_cells;
    bool has_patterns;
} grains[] = {
    {&fine, true, true}, {&coarse, true, true}, {&coarse, false, true}, {&coarse, false, false}};

enum { PATTERN, CELL, COUNTER, SIDE, CONTRIBUTION, VISITS, KEYS };

struct path_tally {
    int keys[KEYS];
    struct noise_deviations sums;
    double bins[NOISE_BINS];
};

// What keys stand for.
struct dictionary {
    json_t *entries;
    struct map index;
};

struct tallier {
    struct feed *feed;
    const struct grain *grain;
    size_t most_tallies;
    int pattern; // that is being read
    struct dictionary patterns, cells, counters;
    ARRAY(struct path_tally) tallies;
    struct map tally_index;
    bool is_out_of_memory;
};

// Takes the reference.
static int look_up(struct tallier *self, struct dictionary *dictionary, uint64_t key, json_t *entry)
{
    const uint64_t *known = map_find(&dictionary->index, key);
    size_t place = known ? *known : json_array_size(dictionary->entries);
    self->is_out_of_memory |= !known && (json_array_append(dictionary->entries, entry) != 0 ||
                                         !map_put(&dictionary->index, key, place));
    json_decref(entry);
    return (int)place;
}

static int cell_of(struct tallier *self, const char *const *labels)
{
    json_t *entry = json_array();
    uint64_t key = 1;
    for (int i = 0; self->grain->has_cells && i < NORC_NOISE; i++) {
        json_array_append_new(entry, json_text(labels[i]));
        key = hash_mix(hash_text(key, labels[i]));
    }
    return look_up(self, &self->cells, key, entry);
}

static int step_of(const double *steps, double number)
{
    int step = 0;
    while (steps[step + 1] > 0 && number >= steps[step + 1]) {
        step++;
    }
    return step;
}

static bool has_room(const struct tallier *self)
{
    return !self->is_out_of_memory && self->tallies.count <= self->most_tallies;
}

static void take_share(void *context, const struct noise_share *share)
{
    struct tallier *self = context;
    if (!has_room(self)) {
        return;
    }
    const struct feed *feed = self->feed;
    struct path_tally empty = {
        .keys = {
            [PATTERN] = self->pattern,
            [CELL] = cell_of(self, feed->runs.items[feed->chosen.items[share->first_run]].labels),
            [COUNTER] = look_up(self, &self->counters, hash_text(1, share->counter),
                                json_text(share->counter)),
            [SIDE] = (int)share->side,
            [CONTRIBUTION] = step_of(self->grain->steps->contribution_percent, share->sums.weight),
            [VISITS] = step_of(self->grain->steps->visits, share->visits),
        }};
    uint64_t key = 1;
    for (int i = 0; i < KEYS; i++) {
        key = hash_mix(key + (uint64_t)empty.keys[i] + 2);
    }
    const uint64_t *known = map_find(&self->tally_index, key);
    size_t place = known ? *known : self->tallies.count;
    if (!known && !(ARRAY_PUSH(self->tallies, empty) && map_put(&self->tally_index, key, place))) {
        self->is_out_of_memory = true;
        return;
    }
    struct path_tally *tally = &self->tallies.items[place];
    noise_deviations_add(&tally->sums, share->sums);
    for (int i = 0; i < NOISE_BINS; i++) {
        tally->bins[i] += share->bins[i] * share->bin_weight;
    }
}

// Runs deviate from the mean of those that they are pooled with, so the sums of single patterns
// do not add up to those of all. `pattern` is NULL for all.
static void tally_pattern(struct tallier *self, const char *pattern)
{
    struct feed *feed = self->feed;
    self->pattern = pattern ? look_up(self, &self->patterns, (uintptr_t)pattern, json_text(pattern))
                            : ALL_PATTERNS;
    if (!feed_choose(feed, pattern) || !noise_list_shares(feed_source(feed), take_share, self)) {
        self->is_out_of_memory = true;
    }
}

// False if there are several, and they are not told apart.
static bool tally_patterns(struct tallier *self)
{
    const char *patterns[MOST_PATTERNS + 1];
    size_t count = 0;
    for (size_t i = 0; count <= MOST_PATTERNS && i < self->feed->runs.count; i++) {
        const struct feed_run *run = &self->feed->runs.items[i];
        size_t place = 0;
        while (place < count && patterns[place] != run->labels[NORC_NOISE]) {
            place++;
        }
        if (place == count && !run->is_quiet) {
            patterns[count++] = run->labels[NORC_NOISE];
        }
    }
    tally_pattern(self, NULL);
    bool are_apart = self->grain->has_patterns && count > 1 && count <= MOST_PATTERNS;
    for (size_t i = 0; are_apart && has_room(self) && i < count; i++) {
        tally_pattern(self, patterns[i]);
    }
    return are_apart || count <= 1;
}

static json_t *tally_json(const struct path_tally *tally)
{
    json_t *bins = json_array();
    for (int i = 0; i < NOISE_BINS; i++) {
        json_int_t parts = llround(BIN_PARTS * tally->bins[i] / tally->sums.weight);
        if (parts > 0) {
            json_array_append_new(bins, json_integer(i));
            json_array_append_new(bins, json_integer(parts));
        }
    }
    const int *keys = tally->keys;
    return json_pack("[iiiiii ooo o]", keys[PATTERN], keys[CELL], keys[COUNTER], keys[SIDE],
                     keys[CONTRIBUTION], keys[VISITS], json_quantity(tally->sums.weight),
                     json_quantity(tally->sums.sum), json_quantity(tally->sums.squares), bins);
}

static json_t *steps_json(const double *steps)
{
    json_t *array = json_array();
    for (int i = 0; i == 0 || steps[i] > 0; i++) {
        json_array_append_new(array, json_quantity(steps[i]));
    }
    return array;
}

static json_t *tallies_json(const struct tallier *self, bool has_patterns)
{
    json_t *sums = json_array();
    for (size_t i = 0; i < self->tallies.count; i++) {
        if (json_array_append_new(sums, tally_json(&self->tallies.items[i])) != 0) {
            json_decref(sums);
            return NULL;
        }
    }
    const struct steps *steps = self->grain->steps;
    return json_pack("{s:O, s:O, s:O, s:o, s:o, s:{s:i, s:i, s:i, s:i}, s:{s:b, s:b, s:b}, s:o}",
                     "patterns", self->patterns.entries, "cells", self->cells.entries, "counters",
                     self->counters.entries, "contributions",
                     steps_json(steps->contribution_percent), "visits", steps_json(steps->visits),
                     "bins", "count", NOISE_BINS, "least_decade", NOISE_LEAST_DECADE, "per_decade",
                     NOISE_BINS_PER_DECADE, "parts", BIN_PARTS, "left_out", "steps", steps != &fine,
                     "cells", !self->grain->has_cells, "patterns", !has_patterns, "sums", sums);
}

// JSON's null if there are too many.
static json_t *tallies_at(struct feed *feed, const struct grain *grain, size_t most_tallies)
{
    struct tallier self = {.feed = feed, .grain = grain, .most_tallies = most_tallies};
    struct dictionary *dictionaries[] = {&self.patterns, &self.cells, &self.counters};
    for (size_t i = 0; i < COUNT_OF(dictionaries); i++) {
        dictionaries[i]->entries = json_array();
    }
    bool has_patterns = tally_patterns(&self);
    json_t *json = self.is_out_of_memory ? NULL
                   : has_room(&self)     ? tallies_json(&self, has_patterns)
                                         : json_null();
    for (size_t i = 0; i < COUNT_OF(dictionaries); i++) {
        json_decref(dictionaries[i]->entries);
        map_clear(&dictionaries[i]->index);
    }
    free(self.tallies.items);
    map_clear(&self.tally_index);
    return json;
}

json_t *study_tallies(struct feed *feed, size_t *bytes)
{
    for (const struct grain *grain = grains;; grain++) {
        bool is_last = grain == &grains[COUNT_OF(grains) - 1];
        json_t *json = tallies_at(feed, grain, is_last ? SIZE_MAX : *bytes / LEAST_TALLY_BYTES);
        size_t size = json_is_object(json)
                          ? json_dumpb(json, NULL, 0, JSON_COMPACT | JSON_REAL_PRECISION(15))
                          : SIZE_MAX;
        if (!json || is_last || size <= *bytes) {
            *bytes = size;
            return json;
        }
        json_decref(json);
    }
}
