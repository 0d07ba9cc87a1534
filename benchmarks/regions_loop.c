// SPDX-License-Identifier: BSD-3-Clause
// Prints the least nanoseconds of CPU time that one visit takes, for each way of making one.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include <wattif/regions.h>

#define UNSEEN __attribute__((no_instrument_function))

UNSEEN static void two_clock_readings(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    clock_gettime(CLOCK_MONOTONIC, &now);
}

UNSEEN static void one_region(void)
{
    wattif_region_begin("exchange");
    wattif_region_end("exchange");
}

UNSEEN static void four_regions_in_turn(void)
{
    static const char *const names[] = {"pack", "exchange", "unpack", "compute_forces"};
    static unsigned turn;
    const char *name = names[turn++ % 4];
    wattif_region_begin(name);
    wattif_region_end(name);
}

static void instrumented_function(void)
{
}

UNSEEN static void time_visits(const char *label, void (*volatile visit)(void), long visits)
{
    double best_ns = 0;
    for (int batch = 0; batch < 25; batch++) {
        clock_t before = clock();
        for (long i = 0; i < visits; i++) {
            visit();
        }
        double ns = (double)(clock() - before) / CLOCKS_PER_SEC * 1e9 / (double)visits;
        best_ns = batch == 0 || ns < best_ns ? ns : best_ns;
    }
    printf("%s %.1f\n", label, best_ns);
}

UNSEEN int main(int argc, char **argv)
{
    long visits = argc > 1 ? strtol(argv[1], NULL, 10) : 200000;
    time_visits("region", one_region, visits);
    time_visits("four-in-turn", four_regions_in_turn, visits);
    time_visits("function", instrumented_function, visits);
    time_visits("two-clock_gettime", two_clock_readings, visits);
    return 0;
}
