#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# placement.sh BUILD [RANKS]: how much of the time between a random placement and the best
# hand-made one optimise recovers, on a halo whose ranks are shuffled. The target is 80%.
# shellcheck source=benchmarks/lib.sh
source "$(dirname "$0")/lib.sh"
halo=halo3d:ranks=${2:-512},bytes=256KiB,iterations=2
status=0

least_us() {
  jq '[(.what_ifs // [.])[].jobs[0].predicted_seconds * 1e6] | min' out
}

# The hand-made placements are given the halo in its natural order.
compare() {
  local name=$1 random by_hand cost
  shift
  wattif replay "$halo,shuffle=1" "$@" --placement random --json >out 2>err
  random=$(least_us)
  wattif replay "$halo" "$@" --placement linear --placement block --placement block:block=2x2x2 \
    --placement block:block=2x2x4 --placement block:block=4x4x4 --json >out 2>err
  by_hand=$(least_us)
  cost=$(best_of 1 wattif replay "$halo,shuffle=1" "$@" --placement optimise --json)
  awk -v name="$name" -v random="$random" -v hand="$by_hand" -v found="$(least_us)" \
    -v cpu="${cost% *}" 'BEGIN {
      gap = random - hand
      share = gap > 0 ? sprintf("%.0f%%", 100 * (random - found) / gap) : "no gap"
      printf "%-22s %9.0f %10.0f %11.0f %9s %6.2f\n", name, random, hand, found, share, cpu
      exit (gap > 0 && random - found < 0.8 * gap) }' || status=1
}

echo "$halo"
printf '%-22s %9s %10s %11s %9s %6s\n' machine "random us" "by hand us" "optimise us" recovered "CPU s"
compare torus --machine torus
compare "torus, 8 ranks a node" --machine torus --set node.ranks=8
compare "fat tree, 4:1 taper" --machine fattree --set topology.taper=4
compare dragonfly --machine dragonfly --set topology.nodes_per_switch=4 --set topology.group_size=8
exit $status
