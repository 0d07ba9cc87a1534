// SPDX-License-Identifier: BSD-3-Clause
// The CBLAS library, which is loaded only by the benchmark that needs it: its threads start then.
#ifndef WATTIF_BENCH_BLAS_H
#define WATTIF_BENCH_BLAS_H

#include "base/error.h"
#include "base/files.h"

// Unless the user has asked for a number. It sets variables, so call it before threads start.
void blas_default_to_one_thread(void);

// Loads the library that WATTIF_BLAS names, or else the first that is found, and gives its path.
wattif_status blas_load(struct path *path, wattif_error *err);

// C += A B. A and C are stored by columns and B by rows, all without gaps.
void blas_multiply_add(int rows, int columns, int depth, const double *a, const double *b,
                       double *c);

#endif
