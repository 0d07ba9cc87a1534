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

# time_ways LABEL ROUNDS PAUSE
time_ways() {
  for _ in $(seq "$2"); do
    for way in "${!ways[@]}"; do
      read -ra words <<<"${ways[way]}"
      sleep "$3"
      start=$EPOCHREALTIME
      "${words[@]}" "$program" 2>/dev/null
      echo "$start $EPOCHREALTIME" >>"$1-$way"
    done
  done
}

median_ms() {
  awk '{ print 1000 * ($2 - $1) }' "$1" | sort -g | awk '{ ms[NR] = $1 } END { print ms[(NR + 1) / 2] }'
}

time_ways warm 61 0
# A second after its last counter has closed, the kernel takes its hooks out, and is slow to put
# them back.
time_ways cold 7 1.2

echo "Milliseconds added to a command that does nothing (wall, medians, taking turns)"
for way in "${!ways[@]}"; do
  echo "$(median_ms "warm-$way") $(median_ms "cold-$way") ${ways[way]% --}"
done | awk 'NR == 1 {
  warm = $1
  cold = $2
  printf "%-22s %12s %14s\n", "", "back to back", "after a pause"
  next
} {
  missed += $3 == "wattif" && $1 - warm >= 25
  missed_cold += $3 == "wattif" && $2 - cold >= 25
  printf "%-22s %12.1f %14.1f\n", $3 " " $4 " " $5, $1 - warm, $2 - cold
} END {
  print "the target is under 25 ms:", (missed ? "MISSED" : "met")
  print "after a pause, with the wait that the kernel imposes:", (missed_cold ? "not met" : "met")
  exit missed > 0
}'
