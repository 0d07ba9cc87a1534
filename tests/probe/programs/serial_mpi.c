// SPDX-License-Identifier: BSD-3-Clause
// A stand-in for MPI such as serial builds of some packages bring, and a program that uses it.
#include <stdio.h>

int MPI_Init(int *argc, char ***argv);
int MPI_Comm_rank(int comm, int *rank);

#ifdef LIBRARY
int MPI_Init(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    return puts("the stand-in has started") < 0;
}

int MPI_Comm_rank(int comm, int *rank)
{
    (void)comm;
    return *rank = 0;
}
#else
int main(void)
{
    return MPI_Init(NULL, NULL);
}
#endif
