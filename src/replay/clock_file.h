// SPDX-License-Identifier: BSD-3-Clause
// Files of clocks, with lines such as "0-3 1.8GHz". Ranks count over all jobs.
#ifndef WATTIF_REPLAY_CLOCK_FILE_H
#define WATTIF_REPLAY_CLOCK_FILE_H

#include <stdio.h>

#include "base/error.h"

// Fills in the ranks that the file lists, and gives the others NAN.
wattif_status clock_file_read(const char *path, double *rank_hertz, size_t ranks,
                              wattif_error *err);
void clock_file_write(FILE *file, const double *rank_hertz, size_t ranks);

#endif
