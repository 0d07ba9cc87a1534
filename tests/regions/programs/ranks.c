// SPDX-License-Identifier: BSD-3-Clause
// Rank r touches 100 (r + 1) pages in a region.
#include <mpi.h>
#include <wattif/regions.h>

#include "pages.h"

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    touch_pages(1);
    wattif_region_begin("touch");
    touch_pages(100 * (size_t)(rank + 1));
    wattif_region_end("touch");
    wattif_run_add("cells", 10 + rank);
    wattif_sensor_sample("residual", rank);
    return MPI_Finalize();
}
