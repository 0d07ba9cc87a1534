// SPDX-License-Identifier: BSD-3-Clause
// A campaign's runs by combination of parameters: medians, speed-up and scaling laws.
#ifndef WATTIF_ANALYSE_SWEEP_TABLE_H
#define WATTIF_ANALYSE_SWEEP_TABLE_H

#include "analyse/scaling.h"
#include "base/statistics.h"
#include "record/run.h"

// A parameter, or the host.
struct sweep_axis {
    const char *name;
    bool is_host;
    bool is_numeric;
    bool equals_ranks;
    bool varies;
};

struct sweep_place {
    const char *text;
    double number; // NAN if the text is none
};

// In all of these, what is not known is NAN.
struct sweep_row {
    struct sweep_place *places; // one on each axis
    ARRAY(double) numbers;
    ARRAY(double) energies;
    const char *covers; // NULL if the runs' meters differ
    enum source source;
    enum source energy_source;
    bool is_energy_shared;

    struct interval median;
    double confidence;
    double joules;
    double speedup;
    double efficiency;
};

// Along one axis, with the others where `row` has them.
struct sweep_law {
    size_t axis;
    size_t row;
    size_t point_count;
    bool is_fitted;
    struct scaling scaling;
};

struct sweep_table {
    const char *metric;
    ARRAY(struct sweep_axis) axes;
    ARRAY(struct sweep_row) rows;
    ARRAY(struct sweep_law) laws;
    const struct sweep_axis *workers; // the axis of the speed-up, or NULL
    size_t runs_without_metric;
    const char *covers; // of the first run, if the metric is metered; runs with others are left out
    struct run texts;
    bool is_out_of_memory;
};

// Zero the table and set its metric, add the axes and then the runs, finish it, and clear it.
void sweep_table_add_axis(struct sweep_table *table, const char *name, bool is_host);
void sweep_table_add_run(struct sweep_table *table, const struct run *run);
bool sweep_table_finish(struct sweep_table *table); // false if memory has run out
void sweep_table_clear(struct sweep_table *table);

struct label sweep_why_unfitted(const struct sweep_law *law);

#endif
