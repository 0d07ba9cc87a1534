// SPDX-License-Identifier: BSD-3-Clause
// A tiled Cholesky and a tiled LU factorisation share StarPU's workers, and are then checked.
// Usage: factorise [CHOLESKY_TILES LU_TILES], the tiles along a side of each matrix.
#include <cblas.h>
#include <float.h>
#include <math.h>
#include <starpu.h>
#include <stdio.h>
#include <stdlib.h>

#include <wattif/starpu.h>

enum { TILE = 192, MOST_TILES = 64 };
static const double TILE_CUBED = (double)TILE * TILE * TILE;

// Matrices are stored by column. A tile is given to BLAS as its address and leading dimension.
#define AT(i) ((double *)STARPU_MATRIX_GET_PTR(tiles[i])) // NOLINT(performance-no-int-to-ptr)
#define LD(i) ((int)STARPU_MATRIX_GET_LD(tiles[i]))
#define KERNEL(name) static void name(void *tiles[], void *unused __attribute__((unused)))

KERNEL(cholesky_diagonal)
{
    for (int k = 0; k < TILE; k++) {
        double *pivot = AT(0) + k * LD(0) + k;
        *pivot = sqrt(*pivot);
        if (k + 1 < TILE) {
            cblas_dscal(TILE - k - 1, 1 / *pivot, pivot + 1, 1);
            cblas_dsyr(CblasColMajor, CblasLower, TILE - k - 1, -1, pivot + 1, 1, pivot + LD(0) + 1,
                       LD(0));
        }
    }
}

KERNEL(cholesky_column)
{
    cblas_dtrsm(CblasColMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, TILE, TILE, 1,
                AT(1), LD(1), AT(0), LD(0));
}

KERNEL(cholesky_square)
{
    cblas_dsyrk(CblasColMajor, CblasLower, CblasNoTrans, TILE, TILE, -1, AT(1), LD(1), 1, AT(0),
                LD(0));
}

KERNEL(cholesky_update)
{
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasTrans, TILE, TILE, TILE, -1, AT(1), LD(1), AT(2),
                LD(2), 1, AT(0), LD(0));
}

// The diagonal dominates, so there is no need to pivot.
KERNEL(lu_diagonal)
{
    for (int k = 0; k + 1 < TILE; k++) {
        double *pivot = AT(0) + k * LD(0) + k;
        int rest = TILE - k - 1;
        cblas_dscal(rest, 1 / *pivot, pivot + 1, 1);
        cblas_dger(CblasColMajor, rest, rest, -1, pivot + 1, 1, pivot + LD(0), LD(0),
                   pivot + LD(0) + 1, LD(0));
    }
}

KERNEL(lu_column)
{
    cblas_dtrsm(CblasColMajor, CblasRight, CblasUpper, CblasNoTrans, CblasNonUnit, TILE, TILE, 1,
                AT(1), LD(1), AT(0), LD(0));
}

KERNEL(lu_row)
{
    cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasUnit, TILE, TILE, 1, AT(1),
                LD(1), AT(0), LD(0));
}

KERNEL(lu_update)
{
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, TILE, TILE, TILE, -1, AT(1), LD(1),
                AT(2), LD(2), 1, AT(0), LD(0));
}

// It changes its first tile, and reads the others.
struct step {
    struct starpu_codelet codelet;
    double cubes; // its flops, in units of TILE_CUBED
};

#define STEP(kernel, count, cubes) \
    static struct step kernel##_step = { \
        {.cpu_funcs = {kernel}, \
         .nbuffers = (count), \
         .modes = {STARPU_RW, (count) > 1 ? STARPU_R : 0, (count) > 2 ? STARPU_R : 0}}, \
        (cubes)}

STEP(cholesky_diagonal, 1, 1.0 / 3);
STEP(cholesky_column, 2, 1);
STEP(cholesky_square, 2, 1);
STEP(cholesky_update, 3, 2);
STEP(lu_diagonal, 1, 2.0 / 3);
STEP(lu_column, 2, 1);
STEP(lu_row, 2, 1);
STEP(lu_update, 3, 2);

struct matrix {
    const char *name;
    bool is_symmetric;
    int side_tiles;
    int order;
    double *values;
    starpu_data_handle_t tiles[MOST_TILES][MOST_TILES];
    unsigned context;
};

static void require(bool is_met, const char *problem)
{
    if (!is_met) {
        fprintf(stderr, "factorise: %s\n", problem);
        exit(1);
    }
}

static double *allocate(int order)
{
    double *values = calloc((size_t)order * order, sizeof *values);
    require(values, "out of memory");
    return values;
}

static double element(const struct matrix *m, int row, int column)
{
    double off_diagonal = m->is_symmetric ? sin((double)row * column) : sin(row * (column + 0.5));
    return row == column ? m->order : off_diagonal;
}

static void make(struct matrix *m)
{
    m->order = m->side_tiles * TILE;
    m->values = allocate(m->order);
    for (int j = 0; j < m->order; j++) {
        for (int i = 0; i < m->order; i++) {
            double *value = &m->values[j * m->order + i];
            *value = element(m, i, j);
            if (i % TILE == 0 && j % TILE == 0) {
                starpu_matrix_data_register(&m->tiles[i / TILE][j / TILE], STARPU_MAIN_RAM,
                                            (uintptr_t)value, m->order, TILE, TILE, sizeof *value);
            }
        }
    }
    wattif_context_options options = {
        .size = sizeof options,
        .name = m->name,
        .total_work = pow(m->order, 3) * (m->is_symmetric ? 1 : 2) / 3,
    };
    wattif_error err;
    require(wattif_starpu_add_context(&options, &m->context, &err) == WATTIF_OK, err.text);
}

// Tiles nearer the top left are on the critical path.
static void submit(struct matrix *m, struct step *step, int i, int j, starpu_data_handle_t first,
                   starpu_data_handle_t second)
{
    struct starpu_task *task = starpu_task_create();
    task->cl = &step->codelet;
    task->handles[0] = m->tiles[i][j];
    task->handles[1] = first;
    task->handles[2] = second;
    task->flops = step->cubes * TILE_CUBED;
    task->priority = -(i + j);
    require(starpu_task_submit_to_ctx(task, m->context) == 0, "StarPU has no CPU worker");
}

static void submit_cholesky(struct matrix *m)
{
    for (int k = 0; k < m->side_tiles; k++) {
        submit(m, &cholesky_diagonal_step, k, k, NULL, NULL);
        for (int i = k + 1; i < m->side_tiles; i++) {
            submit(m, &cholesky_column_step, i, k, m->tiles[k][k], NULL);
            submit(m, &cholesky_square_step, i, i, m->tiles[i][k], NULL);
            for (int j = k + 1; j < i; j++) {
                submit(m, &cholesky_update_step, i, j, m->tiles[i][k], m->tiles[j][k]);
            }
        }
    }
}

static void submit_lu(struct matrix *m)
{
    for (int k = 0; k < m->side_tiles; k++) {
        submit(m, &lu_diagonal_step, k, k, NULL, NULL);
        for (int i = k + 1; i < m->side_tiles; i++) {
            submit(m, &lu_column_step, i, k, m->tiles[k][k], NULL);
            submit(m, &lu_row_step, k, i, m->tiles[k][k], NULL);
        }
        for (int i = k + 1; i < m->side_tiles; i++) {
            for (int j = k + 1; j < m->side_tiles; j++) {
                submit(m, &lu_update_step, i, j, m->tiles[i][k], m->tiles[k][j]);
            }
        }
    }
}

// Multiplies the factors, compares the product with the matrix, and frees them.
static bool check(struct matrix *m)
{
    int n = m->order;
    for (int t = 0; t < m->side_tiles * m->side_tiles; t++) {
        starpu_data_unregister(m->tiles[t / m->side_tiles][t % m->side_tiles]);
    }
    double *product = allocate(n);
    for (int j = 0; j < n; j++) {
        for (int i = 0; i <= j; i++) {
            product[j * n + i] = m->values[m->is_symmetric ? i * n + j : j * n + i];
        }
    }
    cblas_dtrmm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans,
                m->is_symmetric ? CblasNonUnit : CblasUnit, n, n, 1, m->values, n, product, n);
    double error = 0;
    double norm = 0;
    for (int at = 0; at < n * n; at++) {
        double value = element(m, at % n, at / n);
        error += (product[at] - value) * (product[at] - value);
        norm += value * value;
    }
    free(product);
    free(m->values);
    double residual = sqrt(error / norm);
    bool is_right = residual < n * DBL_EPSILON;
    printf("%s of order %d: residual %.1e, %s\n", m->name, n, residual,
           is_right ? "right" : "WRONG");
    return is_right;
}

static int parse_tiles(const char *text)
{
    char *end = NULL;
    long tiles = strtol(text, &end, 10);
    require(!*end && tiles >= 1 && tiles <= MOST_TILES, "a side has from 1 to 64 tiles");
    return (int)tiles;
}

int main(int argc, char **argv)
{
    static struct matrix cholesky = {.name = "Cholesky", .is_symmetric = true};
    static struct matrix lu = {.name = "LU"};
    require(argc == 1 || argc == 3, "usage: factorise [CHOLESKY_TILES LU_TILES]");
    cholesky.side_tiles = argc == 3 ? parse_tiles(argv[1]) : 12;
    lu.side_tiles = argc == 3 ? parse_tiles(argv[2]) : 16;

    openblas_set_num_threads(1);
    wattif_error err;
    require(starpu_init(NULL) == 0, "StarPU does not start");
    require(wattif_starpu_start(NULL, &err) == WATTIF_OK, err.text);
    make(&cholesky);
    make(&lu);

    double start_us = starpu_timing_now();
    submit_cholesky(&cholesky);
    submit_lu(&lu);
    starpu_task_wait_for_all();
    printf("factorised in %.3f s\n", (starpu_timing_now() - start_us) / 1e6);

    wattif_share_entry entries[8];
    size_t count = wattif_share_log(wattif_starpu_share(), 0, entries, 8);
    for (size_t i = 0; i < count; i++) {
        printf("at %.3f s, %d moved: %s\n", entries[i].seconds, entries[i].moves,
               entries[i].reason);
    }
    bool is_right = check(&cholesky);
    is_right &= check(&lu);
    wattif_starpu_stop();
    starpu_shutdown();
    return is_right ? 0 : 1;
}
