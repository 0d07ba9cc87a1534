// SPDX-License-Identifier: BSD-3-Clause
// One-sided calls and file I/O on two ranks: bare regions, with MPI's own inner calls hidden.
#include "expect.h"

int main(void)
{
    start(2);
    int *cell = NULL;
    MPI_Win window;
    // MPICH 4.0 can lose a put to a window of under 16 bytes.
    MPI_Win_allocate(64, sizeof *cell, MPI_INFO_NULL, WORLD, &cell, &window);
    expect("Win_allocate");
    MPI_Win_fence(0, window);
    expect("Win_fence");
    MPI_Put(&rank, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, window);
    expect("Put");
    MPI_Win_fence(0, window);
    expect("Win_fence");
    require(*cell == 1 - rank, "the value has arrived");
    MPI_Win_free(&window);
    expect("Win_free");

    MPI_File file;
    int read_back = -1;
    MPI_File_open(WORLD, "ranks.bin", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                  MPI_INFO_NULL, &file);
    expect("File_open");
    MPI_Offset offset = rank * (MPI_Offset)sizeof rank;
    MPI_File_write_at_all(file, offset, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
    expect("File_write_at_all");
    MPI_File_read_at(file, offset, &read_back, 1, MPI_INT, MPI_STATUS_IGNORE);
    expect("File_read_at");
    require(read_back == rank, "the value was written");
    MPI_File_close(&file);
    expect("File_close");
    return finish();
}
