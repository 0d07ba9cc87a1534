// SPDX-License-Identifier: BSD-3-Clause
// A profiler to copy: a matrix product with regions, counters and a metric of its own.
//
//   cc -O2 matrix_product.c -lwattif -o matrix_product
//   ./matrix_product [SIZE]                   prints its own counts
//   wattif run -- ./matrix_product [SIZE]     records the regions and the metric too
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include <wattif/wattif.h>

enum { MOST_SIZE = 16384, EXIT_USAGE = 2 };

static void fill(size_t size, double *a, double *b)
{
    for (size_t i = 0; i < size * size; i++) {
        a[i] = (double)(i % 7) - 3;
        b[i] = (double)(i % 5) - 2;
    }
}

static void multiply(size_t size, const double *a, const double *b, double *restrict c)
{
    for (size_t i = 0; i < size; i++) {
        for (size_t k = 0; k < size; k++) {
            for (size_t j = 0; j < size; j++) {
                c[i * size + j] += a[i * size + k] * b[k * size + j];
            }
        }
    }
}

// C x must equal A (B x). The entries are small whole numbers, so no sum is rounded.
static bool is_product(size_t size, const double *a, const double *b, const double *c, double *bx)
{
    for (size_t i = 0; i < size * size; i++) {
        bx[i / size] += b[i] * (double)(i % size + 1);
    }
    for (size_t i = 0; i < size; i++) {
        double difference = 0;
        for (size_t j = 0; j < size; j++) {
            difference += c[i * size + j] * (double)(j + 1) - a[i * size + j] * bx[j];
        }
        if (difference != 0) {
            return false;
        }
    }
    return true;
}

static void print_counts(const wattif_count *counts, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        if (counts[i].source == WATTIF_COUNT_UNAVAILABLE) {
            printf("%-14s unavailable: %s\n", counts[i].name, counts[i].note);
        } else {
            printf("%-14s %.0f %s\n", counts[i].name, counts[i].value, counts[i].note);
        }
    }
}

int main(int argc, char **argv)
{
    size_t size = argc > 1 ? strtoul(argv[1], NULL, 10) : 600;
    if (size < 1 || size > MOST_SIZE) {
        fprintf(stderr, "usage: matrix_product [SIZE], with SIZE up to %d\n", MOST_SIZE);
        return EXIT_USAGE;
    }
    double *a = calloc(3 * size * size + size, sizeof *a);
    if (!a) {
        perror("matrix_product");
        return EXIT_FAILURE;
    }
    double *b = a + size * size;
    double *c = b + size * size;
    double *scratch = c + size * size;

    wattif_region_begin("fill");
    fill(size, a, b);
    wattif_region_end("fill");

    wattif_counters *counters =
        wattif_counters_start("instructions,cycles,page-faults", WATTIF_THREAD, NULL);
    wattif_region_begin("multiply");
    multiply(size, a, b, c);
    wattif_region_add("flops", 2 * (double)(size * size * size));
    wattif_region_end("multiply");
    print_counts(wattif_counters_stop(counters), wattif_counters_size(counters));
    wattif_counters_free(counters);

    wattif_region_begin("check");
    bool is_correct = is_product(size, a, b, c, scratch);
    wattif_region_end("check");

    printf("the product is %s\n", is_correct ? "correct" : "WRONG");
    free(a);
    return is_correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
