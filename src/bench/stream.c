// SPDX-License-Identifier: BSD-3-Clause
// The four kernels of McCalpin's STREAM, on all ranks at once.
#include <math.h>

#include "base/host.h"
#include "bench/memory.h"
#include "bench/session.h"

enum { PASSES = 10, LEAST_DEFAULT_BYTES = 128 << 20, CACHES_IN_ARRAY = 4 };
// Between the arrays, so that their elements do not meet in one set of a cache.
enum { GAP_ELEMENTS = 1096 };
static const double SCALAR = 3;

struct arrays {
    double *a;
    double *b;
    double *c;
    size_t count;
};

static void copy(struct arrays x)
{
    for (size_t i = 0; i < x.count; i++) {
        x.c[i] = x.a[i];
    }
}

static void scale(struct arrays x)
{
    for (size_t i = 0; i < x.count; i++) {
        x.b[i] = SCALAR * x.c[i];
    }
}

static void add(struct arrays x)
{
    for (size_t i = 0; i < x.count; i++) {
        x.c[i] = x.a[i] + x.b[i];
    }
}

static void triad(struct arrays x)
{
    for (size_t i = 0; i < x.count; i++) {
        x.a[i] = x.b[i] + SCALAR * x.c[i];
    }
}

static const struct {
    const char *name;
    void (*run)(struct arrays x);
    double arrays_moved;
} kernels[] = {{"copy", copy, 2}, {"scale", scale, 2}, {"add", add, 3}, {"triad", triad, 3}};
enum { KERNELS = COUNT_OF(kernels), TRIAD = KERNELS - 1 };

// Small enough to stay a whole number below 2^53 through all passes.
static double first_value(size_t index)
{
    return (double)(index % 1021 + 1);
}

// A pass turns a into s a in b, (1 + s) a in c, and s (2 + s) a in a.
static bool is_right(struct arrays x)
{
    double growth = 1;
    for (int pass = 1; pass < PASSES; pass++) {
        growth *= SCALAR * (2 + SCALAR);
    }
    bool is_same = true;
    for (size_t i = 0; i < x.count; i++) {
        double a = first_value(i) * growth;
        is_same &= x.b[i] == SCALAR * a && x.c[i] == (1 + SCALAR) * a &&
                   x.a[i] == SCALAR * (2 + SCALAR) * a;
    }
    return is_same;
}

static void choose_size(struct session *session)
{
    int sharers = 1;
    MPI_Comm_size(session->node, &sharers);
    uint64_t enough_bytes = CACHES_IN_ARRAY * (uint64_t)memory_cache_share_bytes(sharers);
    MPI_Allreduce(MPI_IN_PLACE, &enough_bytes, 1, MPI_UINT64_T, MPI_MAX, MPI_COMM_WORLD);
    if (session->size == 0) {
        session->size = MAX(enough_bytes, LEAST_DEFAULT_BYTES);
    } else if (session->size < enough_bytes && session->rank == 0) {
        notes_add(&session->piece.notes,
                  "arrays this small stay partly in the caches; for memory's bandwidth, leave "
                  "--size out");
    }
}

wattif_status stream_run(struct session *session, wattif_error *err)
{
    choose_size(session);
    size_t count = session->size / sizeof(double);
    size_t stride = CEIL_DIV(count, 8) * 8 + GAP_ELEMENTS;
    wattif_status status = session_allocate(session, PAGES_HUGE, 3 * stride * sizeof(double), err);
    if (status != WATTIF_OK) {
        return status;
    }
    double *memory = session->memory;
    struct arrays arrays = {memory, memory + stride, memory + 2 * stride, count};
    for (size_t i = 0; i < count; i++) {
        arrays.a[i] = first_value(i);
    }
    double array_bytes = (double)(count * sizeof(double));
    double seconds[KERNELS][PASSES];
    double moved_bytes = 0;
    session_start(session);
    for (int pass = 0; pass < PASSES; pass++) {
        for (size_t k = 0; k < KERNELS; k++) {
            // Up to the barrier, so that ranks which take turns on a core are not counted as if
            // they had run together.
            double start = host_steady_seconds();
            kernels[k].run(arrays);
            double own_seconds = host_steady_seconds() - start;
            MPI_Barrier(MPI_COMM_WORLD);
            seconds[k][pass] = host_steady_seconds() - start;
            session->idle_seconds += seconds[k][pass] - own_seconds;
            moved_bytes += kernels[k].arrays_moved * array_bytes;
        }
    }
    session_stop(session, moved_bytes);
    MPI_Allreduce(MPI_IN_PLACE, seconds, KERNELS * PASSES, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    for (size_t k = 0; k < KERNELS; k++) {
        double best = INFINITY;
        for (int pass = 1; pass < PASSES; pass++) {
            best = fmin(best, seconds[k][pass]);
        }
        double rate = kernels[k].arrays_moved * array_bytes * session->ranks / best;
        session_figure(session, kernels[k].name, METRIC_BANDWIDTH, rate);
        if (k == TRIAD) {
            session_result(session, METRIC_BANDWIDTH, rate);
        }
    }
    session->is_right = is_right(arrays);
    return WATTIF_OK;
}
