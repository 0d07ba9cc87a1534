#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# slack.sh BUILD [PAIRS]: what the slack policy saves and costs without privilege, on two ranks
# whose phases have a fixed duration. It needs two idle cores.
# shellcheck source=benchmarks/lib.sh
source "$(dirname "$0")/lib.sh"

pairs=${2:-20}
# The target, the label, and the words for the program: the way in which the ranks meet, rounds,
# each rank's microseconds of work, and bytes.
cases=(
  "saving|10 ms beside 1 ms, collective|collective 20 10000 1000 8"
  "saving|10 ms beside 1 ms, receive|receive 20 10000 1000 8"
  "saving|100 ms beside 10 ms, collective|collective 2 100000 10000 8"
  "saving|100 ms beside 10 ms, receive|receive 2 100000 10000 8"
  "cost|balanced, 10 ms, collective|collective 15 10000 10000 8"
  "cost|balanced, 1 ms, receive|receive 150 1000 1000 8"
  "none|ping-pong of 8 B|receive 50000 0 0 8"
  "none|ping-pong of 4 MiB|receive 100 0 0 4194304"
)
read -ra words <<<"${cases[*]##*|}"

# measure FILE ABI MPIRUN FLAG...
measure() {
  wattif run "${@:4}" -- "$3" -np 2 --bind-to core "$BUILD/tests/bin/slack-phases-$2" \
    "${words[@]}" >"$1" 2>err || {
    echo "slack.sh: the run failed: $(cat err)" >&2
    exit 2
  }
}

# median CASE COLUMN: of the ratios in the file pairs, as a change in percent.
median() {
  awk -v case="$1" -v column="$2" '$1 == case { print 100 * ($(column + 2) / $column - 1) }' pairs |
    sort -g | awk '{ x[NR] = $1 } END { print (x[int((NR + 1) / 2)] + x[int(NR / 2) + 1]) / 2 }'
}

status=0
echo "Change under --policy slack (medians of $pairs interleaved pairs; CPU time is the waiting rank's)"
while read -r abi mpicc <&3; do
  name=$(basename "$mpicc")
  mpirun=$(dirname "$mpicc")/${name/mpicc/mpirun}
  : >pairs
  for ((pair = 0; pair < pairs; pair++)); do
    ((pair % 2 == 1)) || measure plain "$abi" "$mpirun"
    measure slack "$abi" "$mpirun" --policy slack:clock=off
    ((pair % 2 == 0)) || measure plain "$abi" "$mpirun"
    paste plain slack | awk '{ print NR - 1, $0 }' >>pairs
  done
  printf '%-34s %9s %9s\n' "$abi" wall CPU
  for case in "${!cases[@]}"; do
    awk -F'|' -v wall="$(median "$case" 2)" -v cpu="$(median "$case" 3)" '{
      missed = $1 == "saving" ? wall >= 2 || cpu > -70 : $1 == "cost" && wall >= 1
      printf "  %-32s %+8.2f%% %+8.1f%%  %s\n", $2, wall, cpu,
        $1 == "none" ? "" : missed ? "MISSED" : "met"
      exit missed
    }' <<<"${cases[case]}" || status=1
  done
done 3<"$BUILD/tests/probe/wrappers.txt"
echo "the targets: 70% less CPU time for under 2% more wall time, and under 1% if balanced"
exit $status
