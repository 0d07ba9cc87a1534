// SPDX-License-Identifier: BSD-3-Clause
// Runs sort and matmul at awkward sizes, and holds the sorted keys against qsort's.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/blas.h"
#include "bench/keys.h"
#include "bench/session.h"

enum { MOST_KEYS = 40000 };

static int by_value(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static bool agrees_with_qsort(const struct session *session)
{
    static uint32_t expected[MOST_KEYS];
    for (size_t i = 0; i < session->size; i++) {
        expected[i] = keys_input(i);
    }
    qsort(expected, session->size, sizeof *expected, by_value);
    size_t block = CEIL_DIV(session->size, (size_t)session->ranks);
    size_t first = MIN(block * (size_t)session->rank, session->size);
    size_t count = MIN(block, session->size - first);
    return memcmp(session->memory, expected + first, count * sizeof *expected) == 0;
}

static void check(enum benchmark_id id, uint64_t size)
{
    struct session session = {.benchmark = &benchmarks[id], .size = size};
    wattif_error err = {"wrong result"};
    session_open(&session);
    wattif_status status = (id == BENCH_SORT ? sort_run : matmul_run)(&session, &err);
    if (status != WATTIF_OK || !session.is_right ||
        (id == BENCH_SORT && !agrees_with_qsort(&session))) {
        fprintf(stderr, "%s of size %zu: %s\n", benchmarks[id].name, (size_t)size, err.text);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    session_close(&session);
}

int main(int argc, char **argv)
{
    static const uint64_t keys[] = {1, 2, 5, 8, 13, 449, 30011};
    static const uint64_t orders[] = {1, 2, 5, 37, 521};
    blas_default_to_one_thread();
    MPI_Init(&argc, &argv);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        check(BENCH_SORT, keys[i]);
    }
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        check(BENCH_MATMUL, orders[i]);
    }
    MPI_Finalize();
    return 0;
}
