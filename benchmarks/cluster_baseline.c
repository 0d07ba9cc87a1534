// SPDX-License-Identifier: BSD-3-Clause
// cluster_baseline dgemm|qsort SIZE: prints the seconds of one call, for cluster.sh.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/host.h"
#include "bench/blas.h"
#include "bench/keys.h"

// In huge pages and paged in, as the benchmarks' memory is.
static void *allocate(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        perror("mmap");
        exit(1);
    }
    madvise(memory, bytes, MADV_HUGEPAGE);
    return memset(memory, 0, bytes);
}

static double time_dgemm(size_t order)
{
    wattif_error err;
    blas_default_to_one_thread();
    if (blas_load(&(struct path){0}, &err) != WATTIF_OK) {
        fprintf(stderr, "%s\n", err.text);
        exit(1);
    }
    size_t count = order * order;
    double *a = allocate(3 * count * sizeof *a);
    for (size_t i = 0; i < 2 * count; i++) {
        a[i] = (double)(keys_input(i) >> 16) - 32768;
    }
    int n = (int)order;
    blas_multiply_add(n / 8, n / 8, n / 8, a, a + count, a + 2 * count);
    double start = host_steady_seconds();
    blas_multiply_add(n, n, n, a, a + count, a + 2 * count);
    return host_steady_seconds() - start;
}

static int by_value(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static double time_qsort(size_t count)
{
    uint32_t *keys = allocate(count * sizeof *keys);
    for (size_t i = 0; i < count; i++) {
        keys[i] = keys_input(i);
    }
    double start = host_steady_seconds();
    qsort(keys, count, sizeof *keys, by_value);
    return host_steady_seconds() - start;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: cluster_baseline dgemm|qsort SIZE\n", stderr);
        return 2;
    }
    size_t size = strtoul(argv[2], NULL, 10);
    printf("%.6f\n", strcmp(argv[1], "dgemm") == 0 ? time_dgemm(size) : time_qsort(size));
    return 0;
}
