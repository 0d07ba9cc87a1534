// SPDX-License-Identifier: BSD-3-Clause
// Lets a test program say, beside each call, the line that transcript.py must print for it.
#ifndef WATTIF_TESTS_PROBE_PROGRAMS_EXPECT_H
#define WATTIF_TESTS_PROBE_PROGRAMS_EXPECT_H

#include <mpi.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define WORLD MPI_COMM_WORLD

static int rank;
static FILE *expected;

__attribute__((format(printf, 1, 2))) static inline void expect(const char *format, ...)
{
    if (expected) {
        va_list args;
        va_start(args, format);
        fprintf(expected, "%d ", rank);
        vfprintf(expected, format, args);
        fputc('\n', expected);
        va_end(args);
    }
}

static inline void require(int condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "rank %d: not true: %s\n", rank, what);
        MPI_Abort(WORLD, 1);
    }
}

// The lines go to the file $EXPECTED.RANK, if that variable is set.
static inline void start(int wanted_size)
{
    int size = 0;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    require(size == wanted_size, "the number of ranks is right");
    const char *prefix = getenv("EXPECTED");
    if (prefix) {
        char path[4096];
        snprintf(path, sizeof path, "%s.%d", prefix, rank);
        expected = fopen(path, "w");
    }
    expect("Init");
}

static inline int finish(void)
{
    expect("Finalize");
    MPI_Finalize();
    return expected && fclose(expected) != 0;
}

#endif
