// SPDX-License-Identifier: BSD-3-Clause
// A serial program that would use MPI if it were linked with one.
#include <stdio.h>

extern int MPI_Init(int *argc, char ***argv) __attribute__((weak));

int main(void)
{
    puts(MPI_Init ? "parallel" : "serial");
    return 0;
}
