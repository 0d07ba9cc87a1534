// SPDX-License-Identifier: BSD-3-Clause
// A program in its user's locale, with MPI, regions, counters and a hypervisor.
#include <locale.h>
#include <mpi.h>
#include <stdio.h>
#include <wattif/counters.h>
#include <wattif/regions.h>
#include <wattif/share.h>

int main(int argc, char **argv)
{
    setlocale(LC_ALL, "");
    MPI_Init(&argc, &argv);
    wattif_error err;
    wattif_share *share = NULL;
    wattif_share_options options = {.size = sizeof options, .policy = "ispeed:gap=2.5"};
    wattif_counters *counters = wattif_counters_start("MINOR-FAULTS", WATTIF_THREAD, &err);
    if (!counters || wattif_share_create(&options, &share, &err) != WATTIF_OK) {
        fprintf(stderr, "%s\n", err.text);
        return 1;
    }
    wattif_region_begin("Lösung");
    MPI_Barrier(MPI_COMM_WORLD);
    wattif_region_end("Lösung");
    wattif_run_add("residual", 0.25);
    wattif_share_destroy(share);
    wattif_counters_free(counters);
    MPI_Finalize();
    printf("%.1f\n", 1.5);
    return 0;
}
