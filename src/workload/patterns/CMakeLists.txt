# SPDX-License-Identifier: BSD-3-Clause
target_sources(wattif_workload PRIVATE
  allreduce.c
  alltoall.c
  barrier.c
  halo.c
  incast.c
  pattern.c
  permutation.c
  sweep.c
)
