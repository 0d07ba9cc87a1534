// SPDX-License-Identifier: BSD-3-Clause
// The sums that a noise ranking is made of, by cell, counter, side and call path.
#ifndef WATTIF_ANALYSE_NOISE_CELLS_H
#define WATTIF_ANALYSE_NOISE_CELLS_H

#include "analyse/noise_ranking.h"

struct running_mean {
    double mean;
    double count;
};

struct path_sums {
    double visits;
    double own;                         // exclusive values
    struct noise_totals totals;         // inclusive ones
    struct noise_deviations deviations; // each with a weight of 1
};

struct side_sums {
    size_t run_count;
    struct noise_totals totals;
    struct path_sums *paths;
    struct running_mean *means; // [path * locations + location]
    uint32_t *bins;             // [path * NOISE_BINS + bin], or NULL
};

struct counter_sums {
    const char *name;
    size_t wrapped_values;
    struct side_sums sides[NOISE_SIDES];
};

struct noise_cell {
    const char *setting;
    const char *name; // with the problem
    size_t first_run;
    double size;
    size_t location_count;
    ARRAY(struct noise_path) paths;
    struct map path_index; // by a hash of the names from the root
    ARRAY(struct counter_sums) counters;
};

typedef ARRAY(struct noise_cell) noise_cells;

// Reads all runs. Names belong to the ranking, so equal ones are the same pointer; it also gets
// the numbers of runs and warnings. False when memory runs out.
bool noise_cells_gather(struct noise_source source, bool wants_bins, noise_cells *cells,
                        struct noise_ranking *ranking);
void noise_cells_clear(noise_cells *cells);

// NULL if the cell has none.
struct counter_sums *noise_cell_counter(const struct noise_cell *cell, const char *name);

#endif
