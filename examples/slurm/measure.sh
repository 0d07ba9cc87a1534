#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Measures a program's time, counters, energy and MPI calls:
#   sbatch --nodes=4 --ntasks-per-node=32 --exclusive measure.sh ./solver input
# Without --exclusive, the energy of a node includes that of other jobs.
#SBATCH --job-name=measure
#SBATCH --time=30
set -euo pipefail

# Add the --mpi that your MPI needs to srun, or set SLURM_MPI_TYPE.
wattif run --name "$SLURM_JOB_NAME" --tag "job=$SLURM_JOB_ID" -- srun "$@"
