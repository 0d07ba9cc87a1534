// SPDX-License-Identifier: BSD-3-Clause
// Telling what a run cost.
#ifndef WATTIF_CLI_MEASURE_SUMMARY_H
#define WATTIF_CLI_MEASURE_SUMMARY_H

#include <stdio.h>

#include "analyse/repetitions.h"
#include "cli/output.h"

enum summary_length { SUMMARY_BRIEF, SUMMARY_USUAL, SUMMARY_ALL };

// These tell of the newest run, after merging its repetitions into it.
void summary_print(runs *list, enum summary_length length, FILE *out);
wattif_status summary_print_json(runs *list, wattif_error *err);

// Only the lines about energy.
void summary_print_energy(const struct run *run, FILE *out);

// The table of a benchmark's figures by size, kernel or node; nothing if the run has none.
void summary_print_figures(const struct run *run, const char *heading, FILE *out);

// "~" marks an estimate, and "-" a value that is NULL or unavailable.
void summary_add_cell(struct table *table, const struct value *value);

// Its MPI calls, regions and GPU work, and unless it is brief, its ranks, hosts and meters.
void summary_print_tables(const struct run *run, enum summary_length length, FILE *out);

#endif
