# SPDX-License-Identifier: BSD-3-Clause
target_sources(wattif_workload PRIVATE
  allgather.c
  alltoall.c
  barrier.c
  bcast.c
  gather.c
  mpich.c
  openmpi.c
  openmpi_tuned.c
  phases.c
  rabenseifner.c
  reduce.c
  reduce_scatter.c
  schedule.c
  tracer.c
  trees.c
)
