// SPDX-License-Identifier: BSD-3-Clause
// cores_stencil SWEEPS: Jacobi's iteration, one OpenMP region a sweep, for a team of any size.
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 300 };

static double grids[2][SIDE][SIDE];

int main(int argc, char **argv)
{
    long sweeps = argc > 1 ? strtol(argv[1], NULL, 10) : 0;
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            grids[0][row][column] = grids[1][row][column] = 1 + (row * 7 + column * 13) % 101;
        }
    }
    for (long sweep = 0; sweep < sweeps; sweep++) {
        double(*old)[SIDE] = grids[sweep % 2];
        double(*next)[SIDE] = grids[1 - sweep % 2];
#pragma omp parallel for
        for (int row = 1; row < SIDE - 1; row++) {
            for (int column = 1; column < SIDE - 1; column++) {
                next[row][column] = 0.25 * (old[row - 1][column] + old[row + 1][column] +
                                            old[row][column - 1] + old[row][column + 1]);
            }
        }
    }
    double sum = 0;
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            sum += grids[sweeps % 2][row][column];
        }
    }
    printf("%a\n", sum);
    return 0;
}
