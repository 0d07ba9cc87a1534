#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# Follows a long campaign from a small job, for sites that end processes on their login nodes:
#   sbatch sweep.sh sort-scaling.yaml --system site.yaml
# The runs are jobs of their own. If this one runs out of time, submit it again: it resumes.
#SBATCH --job-name=sweep
#SBATCH --ntasks=1
#SBATCH --time=8:00:00
set -euo pipefail

# The runs must not inherit the shape of this job. Without its id, wattif takes this node for a
# login node and writes the store from here, so let no other node do that meanwhile.
for variable in "${!SLURM_@}"; do
  [[ $variable == SLURM_CONF || $variable == SLURM_MPI_TYPE ]] || unset "$variable"
done
wattif sweep "$@"
