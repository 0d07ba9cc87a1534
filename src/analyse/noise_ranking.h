// SPDX-License-Identifier: BSD-3-Clause
// Ranking counters by how well they survive noise, from plain samples of quiet and noisy runs.
#ifndef WATTIF_ANALYSE_NOISE_RANKING_H
#define WATTIF_ANALYSE_NOISE_RANKING_H

#include "analyse/noise_scores.h"
#include "analyse/noise_verdict.h"
#include "record/run.h"

enum { NOISE_NO_PARENT = -1 };

struct noise_path {
    const char *name; // its last part
    int32_t parent;   // an earlier path
    double visits;    // of all locations together
};

struct noise_samples {
    const char *counter;
    const double *values; // [path * locations + location]; NAN for one that has wrapped
    const bool *has_row;  // for each path, or NULL if all have values
    bool is_inclusive;    // of the paths within
};

// Runs are compared within a cell: those with the same setting and problem. The first run of a
// cell fixes its call paths and its number of locations. Runs may have different counters.
struct noise_run {
    const char *setting; // the program, system and resources
    const char *problem; // the parameters
    double size;         // of the problem; 0 to take its quiet wall time
    bool is_noisy;
    const struct noise_path *paths;
    size_t path_count;
    size_t location_count;
    const struct noise_samples *samples;
    size_t sample_count;
};

// Each run is read twice, so that memory does not grow with the number of runs.
struct noise_source {
    size_t run_count;
    // False to skip the run. What `run` points to must last until the next call.
    bool (*read)(void *context, size_t index, struct noise_run *run);
    void *context;
};

// Deviations are binned by their logarithm, from 10^-6 to 10^4 percent; the outer bins take what
// lies beyond. Bin 0 is for no deviation at all.
enum {
    NOISE_LEAST_DECADE = -6,
    NOISE_BINS_PER_DECADE = 8,
    NOISE_BINS = 1 + 10 * NOISE_BINS_PER_DECADE
};

// What one call path adds to NORC's figures. Its weight is its contribution, in percent.
struct noise_share {
    size_t first_run; // of its cell, as the source numbers them
    const char *counter;
    enum noise_side side;
    double visits;
    struct noise_deviations sums;
    const uint32_t *bins; // each counts deviations
    double bin_weight;    // of one of those
};

struct noise_options {
    double least_contribution_percent;
    double least_visits;
    double tolerance;      // a share
    const char *wall_time; // the counter that shows whether the noise did anything
    bool hides_wall_time;  // from the ranking
    bool wants_regions;
};

enum noise_growth { NOISE_GROWTH_UNTESTED, NOISE_GROWS, NOISE_FLAT, NOISE_GROWTHS };
extern const char *const noise_growth_names[NOISE_GROWTHS];

struct noise_region {
    const char *cell;
    const char *path;
    double share; // of the counter, without the paths within it
    struct noise_judgement judgement;
};

struct noise_counter {
    const char *name;
    struct noise_judgement judgement; // of whole runs, in its worst cell
    const char *cell;                 // that one
    size_t wrapped_values;            // which were left out
    enum noise_growth growth;
    bool is_recommended;
    struct noise_score score;
    ARRAY(struct noise_region) regions;
};

// Zeroed, it is empty. It owns its strings.
struct noise_ranking {
    ARRAY(struct noise_counter) counters; // by verdict, then by NORC's rank
    size_t runs[NOISE_SIDES];
    size_t cell_count;
    struct notes warnings;
    struct run texts;
};

// Fails only when memory runs out. The caller clears the ranking in any case.
wattif_status noise_rank(struct noise_source source, const struct noise_options *options,
                         struct noise_ranking *ranking, wattif_error *err);
void noise_ranking_clear(struct noise_ranking *ranking);

typedef void noise_share_taker(void *context, const struct noise_share *share);

// Gives the share of every call path, and judges nothing. False when memory runs out.
bool noise_list_shares(struct noise_source source, noise_share_taker *take, void *context);

#endif
