#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# cluster.sh BUILD [ROUNDS]: matmul, sort and pingpong against dgemm, qsort and NetPIPE, taking
# turns. Each figure is the median over the rounds. It needs two idle cores and Open MPI.
# shellcheck source-path=SCRIPTDIR source=lib.sh
source "$(dirname "$0")/lib.sh"

rounds=${2:-7}
baseline=$BUILD/benchmarks/bin/cluster_baseline
launch=("$(command -v mpirun.openmpi || echo mpirun)" -np 2)
status=0

# metric NAME COMMAND...
metric() {
  "${@:2}" --json | jq -e --arg name "$1" 'select(.verified) | .metrics[$name].value'
}

median() {
  sort -g | awk '{ x[NR] = $1 } END { print (x[int((NR + 1) / 2)] + x[int(NR / 2) + 1]) / 2 }'
}

# judge WHAT UNIT SCALE LEAST MOST: the file pairs has a line "ours theirs" for each round.
judge() {
  awk -v what="$1" -v unit="$2" -v scale="$3" -v least="$4" -v most="$5" \
    -v ours="$(cut -d' ' -f1 pairs | median)" -v theirs="$(cut -d' ' -f2 pairs | median)" \
    -v ratio="$(awk '{ print $1 / $2 }' pairs | median)" 'BEGIN {
      missed = ratio < least || (most && ratio > most)
      printf "%-34s %9.4g %9.4g %-8s %6.3f  %s%s\n", what, ours * scale, theirs * scale, unit, ratio,
        most ? least " to " most : "at least " least, missed ? "  MISSED" : ""
      exit missed }' || status=1
}

echo "Cluster benchmarks: medians of $rounds rounds"
printf '%-34s %9s %9s %-8s %6s  %s\n' "" wattif other "" ratio target

for ((round = 0; round < rounds; round++)); do
  ours=$(metric flops_per_second "${launch[@]}" wattif bench matmul --size 4096)
  theirs=$("${launch[@]}" "$baseline" dgemm 4096 | awk '{ s += 2 * 4096 ^ 3 / $1 } END { print s }')
  echo "$ours $theirs"
done >pairs
judge "matmul on 2 ranks, two dgemms" Gflop/s 1e-9 0.85 0

for ((round = 0; round < rounds; round++)); do
  ours=$(metric keys_per_second wattif bench sort --size 10000000)
  theirs=$("$baseline" qsort 10000000 | awk '{ print 1e7 / $1 }')
  echo "$ours $theirs"
done >pairs
judge "sort of 10 million keys, qsort" Mkey/s 1e-6 4 0

if ! command -v NPopenmpi >/dev/null; then
  echo "pingpong: skipped, since NetPIPE (NPopenmpi) is not installed"
  exit $status
fi

# against_netpipe WHERE LAUNCHER...
against_netpipe() {
  for bytes in 8 65536 4194304; do
    for ((round = 0; round < rounds; round++)); do
      ours=$(metric bandwidth_bytes_per_second "${@:2}" -x WATTIF_STORE wattif bench pingpong --size $bytes)
      "${@:2}" NPopenmpi -l $bytes -u $bytes -p 0 -o netpipe >/dev/null 2>&1
      # Its rate, in units of 2^20 bits a second, has more digits than its time.
      awk -v ours="$ours" '{ print $1 / ours, 8 * $1 / ($2 * 2 ^ 20) }' netpipe
    done >pairs
    judge "$bytes B $1, NetPIPE" us 1e6 0.9 1.1
  done
}

against_netpipe "on a node" "${launch[@]}"
if "$SOURCE/tests/tools/two-hosts.sh" 300mbit true 2>/dev/null; then
  rounds=3 against_netpipe "at 300 Mbit/s" "$SOURCE/tests/tools/two-hosts.sh" 300mbit "${launch[@]}"
fi
exit $status
