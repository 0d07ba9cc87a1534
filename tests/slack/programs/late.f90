! SPDX-License-Identifier: BSD-3-Clause
! Rank 0 comes late to a barrier.
program late
  use mpi_f08
  implicit none
  integer :: rank
  double precision :: start

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Barrier(MPI_COMM_WORLD)
  start = MPI_Wtime()
  do while (rank == 0 .and. MPI_Wtime() < start + 0.1d0)
  end do
  call MPI_Barrier(MPI_COMM_WORLD)
  call MPI_Finalize()
end program late
