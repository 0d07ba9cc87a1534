#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# overhead.sh BUILD: the wall time that wattif run adds to a command, beside what perf stat adds.
# shellcheck source=benchmarks/lib.sh
source "$(dirname "$0")/lib.sh"

program=$(type -P true)
ways=("" "wattif run --" "wattif run --no-probe --")
if perf stat -- "$program" 2>/dev/null; then
  ways+=("perf stat --")
fi

for _ in $(seq 61); do
  for way in "${!ways[@]}"; do
    read -ra words <<<"${ways[way]}"
    start=$EPOCHREALTIME
    "${words[@]}" "$program" 2>/dev/null
    echo "$start $EPOCHREALTIME" >>"times-$way"
  done
done

median_ms() {
  awk '{ print 1000 * ($2 - $1) }' "times-$1" | sort -g | sed -n 31p
}

echo "Milliseconds added to a command that does nothing (wall, median of 61, taking turns)"
for way in "${!ways[@]}"; do
  echo "$(median_ms "$way") ${ways[way]% --}"
done | awk 'NR == 1 { plain = $1; next } {
  added = $1 - plain
  missed += $2 == "wattif" && added >= 25
  $1 = ""
  printf "%-24s %5.1f\n", $0, added
} END {
  print "the target is under 25 ms:", (missed ? "MISSED" : "met")
  exit missed > 0
}'
