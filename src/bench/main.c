// SPDX-License-Identifier: BSD-3-Clause
// wattif-bench-ABI NAME [SIZE]: a rank of `wattif bench`.
#include <stdio.h>

#include "bench/blas.h"
#include "bench/session.h"
#include "record/launcher.h"

static wattif_status (*const runners[BENCHMARKS])(struct session *session, wattif_error *err) = {
    [BENCH_MATMUL] = matmul_run,           [BENCH_SORT] = sort_run,
    [BENCH_STREAM] = stream_run,           [BENCH_PINGPONG] = pingpong_run,
    [BENCH_COLLECTIVES] = collectives_run, [BENCH_LINKS] = links_run,
};

static wattif_status verify(struct session *session, wattif_error *err)
{
    int is_right = session->is_right;
    MPI_Allreduce(MPI_IN_PLACE, &is_right, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    session_result(session, METRIC_VERIFIED, is_right);
    return is_right ? WATTIF_OK
                    : error_set(err, WATTIF_ESYSTEM,
                                "the result of %s is wrong; suspect the memory, the network or a "
                                "library, and try fewer nodes to find which",
                                session->benchmark->name);
}

static wattif_status run(struct session *session, int argc, char **argv, wattif_error *err)
{
    if (session->ranks == 1 && launcher_place().size > 1) {
        return error_set(err, WATTIF_EINPUT,
                         "each rank finds itself alone; give srun --mpi=pmix or --mpi=pmi2, or set "
                         "WATTIF_MPI to the launcher's MPI, openmpi or mpich");
    }
    wattif_status status = benchmark_find(argc > 1 ? argv[1] : "", &session->benchmark, err);
    if (status == WATTIF_OK && argc > 2) {
        status = benchmark_read_size(session->benchmark, argv[2], &session->size, err);
    }
    if (status == WATTIF_OK) {
        status = runners[session->benchmark - benchmarks](session, err);
    }
    return status == WATTIF_OK ? verify(session, err) : status;
}

int main(int argc, char **argv)
{
    blas_default_to_one_thread();
    MPI_Init(&argc, &argv);
    struct session session = {0};
    wattif_error err;
    session_open(&session);
    wattif_status status = run(&session, argc, argv, &err);
    session_close(&session);
    MPI_Finalize();
    // Rank 0 fails for all, or the launcher would end it before it has said why.
    if (status == WATTIF_OK || session.rank != 0 ||
        (session.ranks == 1 && launcher_place().rank != 0)) {
        return 0;
    }
    fprintf(stderr, "wattif: %s\n", err.text);
    return status == WATTIF_EINPUT ? 2 : 1;
}
