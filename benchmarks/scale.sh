#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# scale.sh BUILD: memory, and time for each message, as a halo of two iterations grows.
# shellcheck source=benchmarks/lib.sh
source "$(dirname "$0")/lib.sh"

# measure MODEL SIDE RUNS
measure() {
  echo "$1 $(($2 ** 3)) $(best_of "$3" wattif replay "$(halo "$2" 2)" --machine "$torus" \
    --set "topology.dims=$2x$2x$2" --model "$1" --json) $(jq '.jobs[0].messages' out)"
}

{
  measure flow 16 5
  measure flow 100 1
  measure packet 16 3
  measure packet 32 1
} | awk 'BEGIN { printf "%-7s %9s %8s %8s %11s %7s\n", "model", "ranks", "CPU s", "MiB", "us/message", "growth" }
{
  each = 1e6 * $3 / $5
  small = NR % 2 ? each : small
  printf "%-7s %9d %8.2f %8.0f %11.2f %6.2fx\n", $1, $2, $3, $4, each, each / small
  missed += each > 3 * small || $4 >= ($1 == "flow" ? 4096 : 1024)
} END {
  print "the targets are 4 GiB for flows, 1 GiB for packets, and a growth of 3x:", missed ? "MISSED" : "met"
  exit missed > 0
}'
