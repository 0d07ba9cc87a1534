! SPDX-License-Identifier: BSD-3-Clause
! A short exchange between two ranks, through the Fortran interface that a macro selects.
program ring
#if defined(F08)
  use mpi_f08
  implicit none
  type(MPI_Comm) :: copy
  type(MPI_Request) :: requests(2)
#elif defined(MODULE)
  use mpi
  implicit none
  integer :: copy, requests(2)
#else
  implicit none
  include 'mpif.h'
  integer :: copy, requests(2)
#endif
  integer :: rank, error, outgoing(3) = 1
  integer, asynchronous :: incoming(8)

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Comm_dup(MPI_COMM_WORLD, copy, error)
  call MPI_Irecv(incoming, 8, MPI_INTEGER, MPI_ANY_SOURCE, 7, copy, requests(1), error)
  call MPI_Isend(outgoing, 3, MPI_INTEGER, 1 - rank, 7, copy, requests(2), error)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
  call MPI_Allreduce(MPI_IN_PLACE, outgoing, 3, MPI_INTEGER, MPI_SUM, copy, error)
  if (any(outgoing /= 2)) error stop 'the sum is wrong'
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call MPI_Finalize(error)
end program
