// SPDX-License-Identifier: BSD-3-Clause
// store_fill RUNS NAMES: fills the store with runs like those of an MPI program on four ranks, and
// prints the median milliseconds that keeping one more takes.
#include <stdio.h>
#include <stdlib.h>

#include "base/host.h"
#include "base/random.h"
#include "store/database.h"

enum { RANKS = 4, POINTS = 10, TIMED_RUNS = 51 };

static void add_measurements(struct run *run, struct random *random)
{
    static const char *const totals[] = {
        "wall_seconds",  "cpu_seconds", "user_seconds", "system_seconds",   "max_rss_bytes",
        "energy_joules", "power_watts", "mpi_seconds",  "mpi_share",        "cycles",
        "instructions",  "ipc",         "page-faults",  "context-switches", "ranks"};
    static const char *const calls[] = {"MPI_Send", "MPI_Wait", "MPI_Allreduce"};
    static const char *const of_calls[] = {"seconds", "calls", "bytes"};
    static const char *const facts[] = {"cpu_model", "cores",    "numa_nodes",  "memory_bytes",
                                        "kernel",    "governor", "mpi_version", "architecture"};
    double noise = 1 + 1e-5 * random_below(random, 2000);
    for (size_t i = 0; i < COUNT_OF(totals); i++) {
        run_measured(run, WHOLE_RUN, totals[i], noise * (double)(i + 1));
    }
    run_unavailable(run, WHOLE_RUN, "cache-misses", "the processor does not count this event");
    for (int rank = SCOPE_ALL; rank < RANKS; rank++) {
        struct scope scope = scope_of_rank(rank == SCOPE_ALL ? "" : run->host, rank);
        for (size_t i = 0; i < COUNT_OF(calls) * COUNT_OF(of_calls); i++) {
            run_measured(run, scope_part(scope, PART_MPI, calls[i / COUNT_OF(of_calls)]),
                         of_calls[i % COUNT_OF(of_calls)], noise);
        }
    }
    run_set_fact(run, "", FACT_COVERS, "package-0, dram-0");
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        run_set_fact(run, run->host, facts[i], "the same on every host");
    }
    struct point points[POINTS];
    for (int i = 0; i < POINTS; i++) {
        points[i] = (struct point){0.1 * i, 90 * noise, 95 * noise};
    }
    run_add_series(run, run->host, "package-0", "power_watts", points, POINTS);
    run_add_series(run, run->host, "cpu", "utilisation_percent", points, POINTS);
}

static void make_run(struct run *run, long index, long names)
{
    struct random random = random_stream(1, (uint64_t)index);
    run_begin(run, "run");
    run->name = run_text(run, label_format("app-%ld", index % names).text);
    run->host = run_text(run, label_format("node%02u", random_below(&random, 16)).text);
    run->started_seconds = 1.7e9 + 300 * (double)index;
    run_set_pair(run, &run->parameters, "size",
                 label_format("%u", 1000U << random_below(&random, 4)).text);
    run_set_pair(run, &run->tags, "commit", label_format("%07lx", index / 50).text);
    static const char *const words[] = {"mpirun", "-np", "4", "./app", "--input", "melt.in"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        run_add_word(run, words[i]);
    }
    add_measurements(run, &random);
}

static wattif_status fill(long runs, long names, wattif_error *err)
{
    struct store *store = store_create(store_path().text);
    if (!store) {
        return error_no_memory(err);
    }
    transaction_write(store);
    for (long i = 0; i < runs; i++) {
        struct run run = {0};
        make_run(&run, i, names);
        insert_run(store, &run);
        run_clear(&run);
    }
    wattif_status status = transaction_end(store, err);
    store_close(store);
    return status;
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int argc, char **argv)
{
    long runs = argc == 3 ? strtol(argv[1], NULL, 10) : 0;
    long names = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    wattif_error err = {"usage: store_fill RUNS NAMES"};
    wattif_status status = names > 0 ? fill(runs - TIMED_RUNS, names, &err) : WATTIF_EINPUT;
    double seconds[TIMED_RUNS];
    for (long i = 0; status == WATTIF_OK && i < TIMED_RUNS; i++) {
        struct run run = {0};
        make_run(&run, runs - TIMED_RUNS + i, names);
        struct store_receipt receipt;
        double start_seconds = host_steady_seconds();
        store_keep(store_path().text, &run, &receipt, &err);
        seconds[i] = host_steady_seconds() - start_seconds;
        if (!receipt.is_merged) {
            status = error_set(&err, WATTIF_ESYSTEM, "a run was not merged: %s", receipt.why.text);
        }
        run_clear(&run);
    }
    if (status != WATTIF_OK) {
        fprintf(stderr, "%s\n", err.text);
        return 1;
    }
    qsort(seconds, TIMED_RUNS, sizeof *seconds, compare_numbers);
    printf("%.1f\n", 1000 * seconds[TIMED_RUNS / 2]);
    return 0;
}
