# SPDX-License-Identifier: BSD-3-Clause
wattif_room(record GUEST USES base LINKS Threads::Threads SOURCES
  jobs.c
  launcher.c
  orders.c
  packing.c
  piece.c
  run.c
  series.c
  size_limit.c
  timeline.c
  usage.c
)
set_property(SOURCE launcher.c PROPERTY COMPILE_DEFINITIONS
             MPIRUN_OPENMPI="${WATTIF_MPIRUN_openmpi}" MPIRUN_MPICH="${WATTIF_MPIRUN_mpich}")
