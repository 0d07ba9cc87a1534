#!/usr/bin/env bash
# SPDX-License-Identifier: BSD-3-Clause
# replay.sh BUILD: the packet model's speed on six heavy cases, against TraceR's. If TRACER names
# a binary it runs beside wattif; otherwise its published times stand in.
[[ -z ${TRACER:-} ]] || TRACER=$(realpath "$(command -v "$TRACER")")
# shellcheck source=benchmarks/lib.sh
source "$(dirname "$0")/lib.sh"
# shellcheck source=tests/support/reference.sh
source "$SOURCE/tests/support/reference.sh"

if [[ ! -e $SHARED/tracer/data/generated-traces.tar.gz ]]; then
  echo "Replay speed: skipped, since the heavy traces are absent from $SHARED"
  exit 0
fi
tar xzf "$SHARED/tracer/data/generated-traces.tar.gz"

if [[ -n ${TRACER:-} ]]; then
  echo "Replay speed in CPU seconds of the whole process; TraceR ran here, best of 2"
else
  echo "Replay speed in CPU seconds of the whole process; TraceR's are from a 2 GHz AMD Zen core"
  echo "(set TRACER to its binary to run it here)"
fi
while read -r trace ranks conf baseline; do
  printf 'NA\n1\ntraces/%s/traces.otf2 NA %s 1\n' "$trace" "$ranks" >tracer_config
  # The two take turns, so that a slow spell of the machine falls on both.
  for _ in 1 2; do
    if [[ -n ${TRACER:-} ]]; then
      baseline=$(best_of 1 "$TRACER" --sync=1 -- "$(reference_conf "$conf")" tracer_config </dev/null)
    fi
    echo "${baseline% *} $(best_of 4 wattif replay "traces/$trace" --machine "$(reference_conf "$conf")")"
  done >turns
  echo "$trace $conf $(sort -g turns | cut -d' ' -f1 | head -1) $(sort -gk2 turns | cut -d' ' -f2- | head -1)"
done >rows <<'CASES'
heavy-halo-512 512 torus-512.conf 6.1
heavy-halo-512 512 dfly.conf 19.9
heavy-halo-512 512 fattree-512.conf 17.3
heavy-alltoall-128 128 torus-512.conf 6.2
heavy-alltoall-128 128 dfly.conf 8.9
heavy-alltoall-128 128 fattree-512.conf 6.9
CASES

awk 'BEGIN { printf "%-19s %-17s %7s %7s %8s %5s\n", "trace", "network", "TraceR", "wattif", "speed-up", "MiB" }
{
  ratio = $3 / $4
  logs += log(ratio)
  missed += ratio < 20 || $5 >= 64
  printf "%-19s %-17s %7.2f %7.3f %7.1fx %5.1f\n", $1, $2, $3, $4, ratio, $5
} END {
  mean = exp(logs / NR)
  missed += mean < 30
  printf "geometric mean %.1fx; at least 30x, none under 20x, each under 64 MiB: %s\n", mean,
         missed ? "MISSED" : "met"
  print "the further goal is 50x:", (mean < 50 ? "not met" : "met")
  exit missed > 0
}' rows
