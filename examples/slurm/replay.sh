#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Divides a large replay among the job's tasks. The arguments are those of 'wattif replay':
#   sbatch --ntasks=16 replay.sh halo3d:ranks=32768 --machine torus
#SBATCH --job-name=replay
#SBATCH --time=30
set -euo pipefail

# Add the --mpi that your MPI needs to srun, or set SLURM_MPI_TYPE. wattif takes pmix for Open MPI
# and any other for MPICH, unless WATTIF_MPI says otherwise.
srun wattif replay "$@"
