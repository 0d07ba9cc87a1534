#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Traces an MPI program into trace-JOB, in the current folder, which every node must see:
#   sbatch --nodes=4 --ntasks-per-node=32 --exclusive trace.sh ./solver input
#SBATCH --job-name=trace
#SBATCH --time=30
set -euo pipefail

# Add the --mpi that your MPI needs to srun, or set SLURM_MPI_TYPE.
wattif run --name "$SLURM_JOB_NAME" --trace "trace-$SLURM_JOB_ID" -- srun "$@"
wattif trace "trace-$SLURM_JOB_ID"
