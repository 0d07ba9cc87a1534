// SPDX-License-Identifier: BSD-3-Clause
// The product of two dense matrices by SUMMA (van de Geijn and Watts, 1997).
//
// A is stored by columns and B by rows, so that a panel of either is sent from where it lies.
#include <math.h>

#include "base/random.h"
#include "bench/blas.h"
#include "bench/session.h"

enum { DEFAULT_ORDER = 4096, PANEL_DEPTH = 512, WARM_UP_ORDER = 256 };
enum seed { SEED_A, SEED_B, SEED_LEFT, SEED_RIGHT };

// One direction of the grid. The indices of the matrices are dealt out along it in blocks.
struct axis {
    MPI_Comm line; // the ranks whose places differ only on this axis
    int places;
    int place;
    size_t first; // of this rank's indices
    size_t count;
};

struct product {
    size_t order;
    struct axis rows;
    struct axis columns;
    double *a;
    double *b;
    double *c;
    double *a_panel;
    double *b_panel;
    uint64_t *checks; // 2 * order + 1
};

static size_t block_start(size_t order, int places, int place)
{
    return order * (size_t)place / (size_t)places;
}

static int block_owner(size_t order, int places, size_t index)
{
    return (int)(((index + 1) * (size_t)places - 1) / order);
}

static struct axis axis_make(size_t order, int places, int place, int line)
{
    struct axis axis = {.places = places, .place = place};
    axis.first = block_start(order, places, place);
    axis.count = block_start(order, places, place + 1) - axis.first;
    MPI_Comm_split(MPI_COMM_WORLD, line, place, &axis.line);
    return axis;
}

// Whole numbers of 16 bits. Sums of a million products of them are exact in any order.
static int64_t entry(enum seed seed, size_t row, size_t column)
{
    return (int64_t)(random_stream(seed, row << 32 | column).state >> 48) - 32768;
}

static uint64_t odd_weight(enum seed seed, size_t index)
{
    return random_stream(seed, index).state | 1;
}

static wattif_status make_matrices(struct session *session, struct product *product,
                                   wattif_error *err)
{
    struct axis rows = product->rows;
    struct axis columns = product->columns;
    size_t block = rows.count * columns.count;
    size_t doubles = 3 * block + PANEL_DEPTH * (rows.count + columns.count);
    wattif_status status = session_allocate(
        session, PAGES_HUGE, (doubles + 2 * product->order + 1) * sizeof(double), err);
    if (status != WATTIF_OK) {
        return status;
    }
    product->a = session->memory;
    product->b = product->a + block;
    product->c = product->b + block;
    product->a_panel = product->c + block;
    product->b_panel = product->a_panel + PANEL_DEPTH * rows.count;
    product->checks = (uint64_t *)session->memory + doubles;
    for (size_t j = 0; j < columns.count; j++) {
        for (size_t i = 0; i < rows.count; i++) {
            product->a[j * rows.count + i] =
                (double)entry(SEED_A, rows.first + i, columns.first + j);
        }
    }
    for (size_t i = 0; i < rows.count; i++) {
        for (size_t j = 0; j < columns.count; j++) {
            product->b[i * columns.count + j] =
                (double)entry(SEED_B, rows.first + i, columns.first + j);
        }
    }
    // The library's first call sets it up. The panels are zero, and so C stays zero.
    blas_multiply_add((int)MIN(rows.count, WARM_UP_ORDER), (int)MIN(columns.count, WARM_UP_ORDER),
                      WARM_UP_ORDER, product->a_panel, product->b_panel, product->c);
    return WATTIF_OK;
}

static size_t block_end(const struct axis *axis, size_t order, size_t index)
{
    return block_start(order, axis->places, block_owner(order, axis->places, index) + 1);
}

// Gives `depth` strips from `index` on, which one rank of the line has in its `block`.
static const double *share_panel(const struct axis *axis, size_t order, size_t index, size_t depth,
                                 size_t strip_length, double *block, double *buffer)
{
    int owner = block_owner(order, axis->places, index);
    double *panel = owner == axis->place ? block + (index - axis->first) * strip_length : buffer;
    if (axis->places > 1) {
        MPI_Bcast(panel, (int)(depth * strip_length), MPI_DOUBLE, owner, axis->line);
    }
    return panel;
}

static void multiply(const struct product *product)
{
    const struct axis *rows = &product->rows;
    const struct axis *columns = &product->columns;
    size_t order = product->order;
    for (size_t index = 0, depth; index < order; index += depth) {
        size_t left = MIN(block_end(rows, order, index), block_end(columns, order, index)) - index;
        depth = CEIL_DIV(left, CEIL_DIV(left, PANEL_DEPTH));
        const double *a =
            share_panel(columns, order, index, depth, rows->count, product->a, product->a_panel);
        const double *b =
            share_panel(rows, order, index, depth, columns->count, product->b, product->b_panel);
        blas_multiply_add((int)rows->count, (int)columns->count, (int)depth, a, b, product->c);
    }
}

// Freivalds' check, u'Cv = (u'A)(Bv), in integers modulo 2^64 and from A and B made anew. The
// weights are odd, so one wrong element always shows.
static bool is_right(const struct product *product)
{
    struct axis rows = product->rows;
    struct axis columns = product->columns;
    uint64_t *ua = product->checks;
    uint64_t *bv = ua + product->order;
    uint64_t *ucv = bv + product->order;
    bool is_whole = true;
    for (size_t j = columns.first; j < columns.first + columns.count; j++) {
        const double *column = product->c + (j - columns.first) * rows.count;
        uint64_t v = odd_weight(SEED_RIGHT, j);
        for (size_t i = rows.first; i < rows.first + rows.count; i++) {
            uint64_t u = odd_weight(SEED_LEFT, i);
            double element = column[i - rows.first];
            int64_t whole = fabs(element) < 0x1p53 ? (int64_t)element : 0;
            is_whole &= (double)whole == element;
            ua[j] += u * (uint64_t)entry(SEED_A, i, j);
            bv[i] += (uint64_t)entry(SEED_B, i, j) * v;
            *ucv += u * (uint64_t)whole * v;
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, product->checks, (int)(2 * product->order + 1), MPI_UINT64_T,
                  MPI_SUM, MPI_COMM_WORLD);
    uint64_t expected = 0;
    for (size_t k = 0; k < product->order; k++) {
        expected += ua[k] * bv[k];
    }
    return is_whole && *ucv == expected;
}

wattif_status matmul_run(struct session *session, wattif_error *err)
{
    session->size = session->size ? session->size : DEFAULT_ORDER;
    struct path library;
    wattif_status status = session_agree(blas_load(&library, err), err);
    if (status != WATTIF_OK) {
        return status;
    }
    int grid[2] = {0, 0};
    MPI_Dims_create(session->ranks, 2, grid);
    int row = session->rank / grid[1];
    int column = session->rank % grid[1];
    struct product product = {.order = session->size};
    product.rows = axis_make(product.order, grid[0], row, column);
    product.columns = axis_make(product.order, grid[1], column, row);
    if (session->rank == 0) {
        run_set_fact(&session->piece, "", "blas", library.text);
        run_set_fact(&session->piece, "", "grid", label_format("%d x %d", grid[0], grid[1]).text);
    }
    status = make_matrices(session, &product, err);
    if (status == WATTIF_OK) {
        double order = (double)product.order;
        double elements = (double)(product.rows.count * product.columns.count);
        session_start(session);
        multiply(&product);
        double seconds = session_stop(session, 2 * order * elements);
        session_result(session, METRIC_FLOPS, 2 * order * order * order / seconds);
        session->is_right = is_right(&product);
    }
    MPI_Comm_free(&product.rows.line);
    MPI_Comm_free(&product.columns.line);
    return status;
}
