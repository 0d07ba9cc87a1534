# SPDX-License-Identifier: BSD-3-Clause
# shellcheck shell=bash
# Sourced by a benchmark whose first argument is the build tree. It then runs in a scratch folder.
set -euo pipefail
export LC_ALL=C OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
SOURCE=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
SHARED=$(realpath -m "${SHARED:-$SOURCE/../shared}")
BUILD=$(realpath "$1")
PATH=$BUILD/bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export WATTIF_STORE=$scratch/store/runs.db

# best_of RUNS COMMAND...: prints the least CPU seconds, user and system, and the peak MiB.
# The last run's output is left in the file out.
best_of() {
  local runs=$1 TIMEFORMAT='%3U %3S'
  shift
  : >timings
  for ((; runs > 0; runs--)); do
    { time /usr/bin/time -f %M -o memory "$@" >out 2>err; } 2>cpu || {
      echo "'$*' failed: $(cat err)" >&2
      return 1
    }
    echo "$(<cpu) $(<memory)" >>timings
  done
  awk '{ s = $1 + $2; if (NR == 1 || s < best) best = s; if ($3 > peak) peak = $3 }
       END { printf "%.3f %.1f\n", best, peak / 1024 }' timings
}

export torus=$SOURCE/examples/machines/torus.yaml

# halo SIDE ITERATIONS: the pattern of a cube of ranks.
halo() {
  echo "halo3d:ranks=$(($1 ** 3)),bytes=256KiB,compute=1ms,iterations=$2"
}

predicted() {
  jq '.jobs[0].predicted_seconds' out
}
