// SPDX-License-Identifier: BSD-3-Clause
// A profiling tool of the user's own. Under another name it also stands in for NCCL.
#include <mpi.h>
#include <stdio.h>

int MPI_Barrier(MPI_Comm comm)
{
    puts("the other tool saw a barrier");
    return PMPI_Barrier(comm);
}
